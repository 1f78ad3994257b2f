// The least that a client in Deno can do: two requests as given, with the second reply printed.
const [url, ...requests] = Deno.args;
let session, text;
for (const request of requests) {
  const { headers, body } = JSON.parse(request);
  if (session) headers["mcp-session-id"] = session;
  const response = await fetch(url, { method: "POST", headers, body });
  session = response.headers.get("mcp-session-id");
  text = await response.text();
}
console.log(text);
