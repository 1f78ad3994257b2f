/** DPoP (RFC 9449): a token that works only with a proof, which the grant's key signs. */
import {
  DPOP_SUPPORTED_ALGS,
  type DpopAlg,
  type DpopKeyPair,
  DpopSession,
  generateDpopKeyPair,
  isDpopNonceChallenge,
} from "@modelcontextprotocol/client";
import { calculateJwkThumbprint, exportJWK, importJWK, type JWK } from "jose";
import {
  type HttpRequest,
  type HttpResponse,
  type HttpSend,
  toResponse,
} from "../../transport/http.ts";
import { unauthorized } from "./failures.ts";
import { PRIVATE_KEY_FIELDS } from "./grant.ts";
import type { DpopKey } from "./token-format.ts";

const MAX_NONCE_RETRIES = 3;

/** `lists` are the algorithms that the server and the issuer take, where they say so. */
export async function newDpopKey(lists: (string[] | undefined)[]): Promise<DpopKey> {
  const stated = lists.filter((list) => list !== undefined).filter((list) => list.length > 0);
  const alg = DPOP_SUPPORTED_ALGS.find((one) => stated.every((list) => list.includes(one)));
  if (!alg) {
    throw unauthorized(
      `No DPoP algorithm of mcplab's is in ${stated.map((list) => `[${list}]`).join(" and ")}.`,
      `Have the server and its issuer both take one of ${DPOP_SUPPORTED_ALGS.join(", ")}.`,
    );
  }
  const { privateKey } = await generateDpopKeyPair({ alg, extractable: true });
  return { ...await exportJWK(privateKey), alg };
}

async function importKey(jwk: JWK): Promise<DpopKeyPair["privateKey"]> {
  const key: unknown = await importJWK(jwk);
  if (!(key instanceof CryptoKey)) throw new TypeError("A DPoP key must be asymmetric.");
  return key as DpopKeyPair["privateKey"];
}

/** It remembers nonces by origin. An issuer and a server may share one, so each gets its own. */
export async function dpopSession(key: DpopKey): Promise<DpopSession> {
  const publicJwk = Object.fromEntries(
    Object.entries(key).filter(([name]) => !PRIVATE_KEY_FIELDS.includes(name)),
  );
  try {
    const keyPair = {
      alg: key.alg as DpopAlg,
      privateKey: await importKey(key),
      publicKey: await importKey(publicJwk),
      publicJwk,
      thumbprint: await calculateJwkThumbprint(publicJwk),
    };
    return await DpopSession.create({ keyPair });
  } catch {
    throw unauthorized("The stored DPoP key is damaged.", "Run mcplab login for this server.");
  }
}

/** Sends a request with a token and its proof. */
export type ProvingSend = (
  request: HttpRequest,
  accessToken: string,
  send: HttpSend,
) => Promise<HttpResponse>;

/** A request goes again only after a 401 that asks for a nonce, which says that it did not run. */
export async function provingWith(key: DpopKey): Promise<ProvingSend> {
  const session = await dpopSession(key);
  return async (request, accessToken, send) => {
    const { method, url } = request;
    const authorization = `DPoP ${accessToken}`;
    let nonce = session.nonceFor(url);
    for (let retries = 0;; retries++) {
      const dpop = await session.buildProof({ htm: method, htu: url, accessToken, nonce });
      const response = await send({
        ...request,
        headers: { ...request.headers, authorization, dpop },
      });
      const next = response.headers.get("dpop-nonce");
      if (next) session.rememberNonce(url, next);
      if (response.status !== 401 || !isDpopNonceChallenge(toResponse(response))) return response;
      if (!next || next === nonce || retries === MAX_NONCE_RETRIES) {
        throw unauthorized(
          `${url} wants a DPoP nonce, and ${
            next ? "refuses each one that it gives" : "gives none"
          }.`,
          "The server must send a DPoP-Nonce header with use_dpop_nonce, and then accept that nonce.",
          [`HTTP 401 ${response.headers.get("www-authenticate")}`],
        );
      }
      nonce = next;
    }
  };
}
