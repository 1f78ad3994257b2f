/** Between `fetch` and the plain data that the transports send. */
import { type HttpSend, readResponse, toResponse } from "../../transport/http.ts";

export function asSend(fetch: (request: Request) => Promise<Response>): HttpSend {
  return async (request) => await readResponse(await fetch(new Request(request.url, request)));
}

export function asFetch(send: HttpSend) {
  return async (request: Request) => {
    const { method, url, signal } = request;
    const body = request.body ? await request.text() : undefined;
    return toResponse(
      await send({ method, url, signal, body, headers: Object.fromEntries(request.headers) }),
    );
  };
}
