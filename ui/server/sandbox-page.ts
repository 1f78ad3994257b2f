/**
 * The specification's sandbox proxy: a page that holds one app in a frame, and passes messages on.
 * The frame inherits the page's policy. It has an opaque origin, so it can reach no other window.
 */

/**
 * It runs before the app's own scripts. It reports what would else show only in the console, and
 * drops messages from other apps, since any window can post to any other.
 */
const WATCHER = `{
  const { parent, top } = window;
  addEventListener("message", (event) => {
    let sender = event.source;
    if (sender === parent || !event.isTrusted) return;
    while (sender && sender !== window && sender !== top) sender = sender.parent;
    if (sender !== window) event.stopImmediatePropagation();
  }, true);
  const report = (mcplabReport) => parent.postMessage({ mcplabReport }, "*");
  addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI, sample }) =>
    report({ directive: effectiveDirective, blocked: blockedURI, sample }), true);
  addEventListener("error", ({ message, lineno }) =>
    report({ error: message + (lineno ? " (line " + lineno + ")" : "") }));
  addEventListener("unhandledrejection", ({ reason }) => report({ error: String(reason) }));
}`;

/** An opaque origin has no storage, and an app that expects some would stop at its first use. */
const STORAGE = `for (const name of ["localStorage", "sessionStorage"]) {
  const items = Object.create({
    getItem: (key) => Object.hasOwn(items, key) ? String(items[key]) : null,
    setItem: (key, value) => void (items[key] = String(value)),
    removeItem: (key) => void delete items[key],
    clear: () => Object.keys(items).forEach((key) => delete items[key]),
    key: (index) => Object.keys(items)[index] ?? null,
    get length() { return Object.keys(items).length; },
  });
  Object.defineProperty(window, name, { value: items, configurable: true });
}`;

/** It is one line, so that the app's lines keep their numbers. */
const PRELUDE = `<script>${WATCHER}${STORAGE}</script>`.replace(/\n\s*/g, " ");

function literal(text: string): string {
  return JSON.stringify(text).replaceAll("<", "\\u003c");
}

export function sandboxPage(hostOrigin: string): string {
  return `<!doctype html><html lang="en">
<meta charset="utf-8">
<title>Sandbox</title>
<style>
  html { color-scheme: light dark }
  iframe { position: fixed; inset: 0; width: 100%; height: 100%; border: 0 }
</style>
<body><script>
  const host = ${literal(hostOrigin)};
  const frame = document.createElement("iframe");
  const toHost = (message) => parent.postMessage(message, host);
  const isOwn = (data) => String(data?.method).startsWith("ui/notifications/sandbox-");
  addEventListener("message", ({ source, origin, data }) => {
    if (source && source === frame.contentWindow) return isOwn(data) || toHost(data);
    if (source !== parent || origin !== host) return;
    if (!isOwn(data)) return frame.contentWindow?.postMessage(data, "*");
    frame.title = "App";
    frame.sandbox = "allow-scripts allow-forms";
    frame.allow = data.params.permissions?.clipboardWrite ? "clipboard-write *" : "";
    frame.srcdoc = ${literal(PRELUDE)} + data.params.html;
    document.body.append(frame);
  });
  // This page's policy is what stops the app from going to another address.
  addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) =>
    toHost({ mcplabReport: { directive: effectiveDirective, blocked: blockedURI } }));
  toHost({ jsonrpc: "2.0", method: "ui/notifications/sandbox-proxy-ready", params: {} });
</script></body>
</html>
`;
}
