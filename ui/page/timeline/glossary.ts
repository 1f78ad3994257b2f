/** A plain sentence on what each step is for. */
import type { Row } from "../../../report/view/row.ts";

const METHODS: Record<string, string> = {
  "server/discover":
    "The client asks which protocol revisions and features the server has. A server from before 2026-07-28 does not know this request, and the client then uses initialize.",
  "initialize":
    "The opening handshake of the revisions up to 2025: both sides agree on a revision and say what they can do.",
  "notifications/initialized": "The client says that the handshake is over and work can begin.",
  "ping": "One side checks that the other is still there.",
  "tools/list":
    "The client asks which tools the server has. Their names, descriptions and schemas are all that a model will know of them.",
  "tools/call": "The client asks the server to run one tool with these arguments.",
  "resources/list": "The client asks which files or other data the server can hand over, by URI.",
  "resources/templates/list":
    "The client asks for URI patterns with blanks to fill in, for data too plentiful to list.",
  "resources/read": "The client fetches the content behind one URI.",
  "resources/subscribe": "The client asks to be told whenever this resource changes.",
  "resources/unsubscribe": "The client no longer wants to hear of changes to this resource.",
  "subscriptions/listen":
    "The client opens a lasting stream on which the server reports the changes that it names.",
  "notifications/subscriptions/acknowledged":
    "The server confirms which of the requested changes it will report on this stream.",
  "prompts/list": "The client asks which ready-made prompts the server offers for a user to pick.",
  "prompts/get": "The client fetches one prompt, filled in with these arguments.",
  "completion/complete": "The client asks for suggestions for an argument that is half typed.",
  "logging/setLevel": "The client sets the least severe log level that it wants to receive.",
  "elicitation/create":
    "The server asks the user something, through the client: to fill in a form or to visit a page.",
  "notifications/elicitation/complete":
    "The server says that the user has finished on the page that it sent them to.",
  "sampling/createMessage":
    "The server asks the client's model to write something, so that it needs no model of its own.",
  "roots/list": "The server asks which folders it is meant to work in.",
  "tasks/get": "One side asks how a long-running task is getting on.",
  "tasks/result": "One side waits for the result of a long-running task.",
  "tasks/list": "One side asks which long-running tasks exist.",
  "tasks/update": "The client hands a long-running task the input that it was waiting for.",
  "tasks/cancel": "One side asks for a long-running task to be stopped.",
  "notifications/tasks/status": "The status of a long-running task has changed.",
  "notifications/progress":
    "A report on how far a request has got. The token says which request is meant.",
  "notifications/message": "A log line that the server sends to the client.",
  "notifications/cancelled": "The sender no longer wants a reply to one of its requests.",
  "notifications/resources/updated": "A resource has changed, and the client may read it again.",
  "notifications/resources/list_changed": "The server's resources have changed. List them again.",
  "notifications/tools/list_changed": "The server's tools have changed. List them again.",
  "notifications/prompts/list_changed": "The server's prompts have changed. List them again.",
  "notifications/roots/list_changed": "The client's folders have changed. List them again.",
  "ui/initialize":
    "An app greets its host, which answers with what it offers and how the app is shown.",
  "ui/notifications/initialized": "The app is ready for the tool's input and result.",
  "ui/notifications/tool-input": "The host gives the app the arguments of the call.",
  "ui/notifications/tool-result": "The host gives the app the result of the call.",
  "ui/notifications/size-changed": "The app says how much room its content needs.",
  "ui/notifications/host-context-changed": "The app's theme, size or display mode has changed.",
  "ui/notifications/request-teardown": "The app asks to be closed.",
  "ui/resource-teardown": "The host is about to close the app, which may save its work first.",
  "ui/request-display-mode": "The app asks to be shown inline, fullscreen or picture in picture.",
  "ui/open-link": "The app asks its host to open a web page. The user decides.",
  "ui/message": "The app offers a message for the chat. The user decides.",
  "ui/update-model-context": "The app says what the model should know of it. The user decides.",
};

/** The methods of the core protocol, where an app sends them. */
const FROM_APP: Record<string, string> = {
  "tools/call":
    "The app asks its host to call a tool of its server. The host checks the tool's visibility, and asks the user before a write.",
  "resources/read": "The app asks its host to read a resource of its server.",
  "notifications/message": "A log line that the app sends to its host.",
};

/** By a row's title. */
const STEPS: Record<string, string> = {
  "question": "What the user asked. The client passes it to the model, along with the tools.",
  "answer": "The model's last words, which the client hands to the user.",
  "next step?":
    "The client gives the model the conversation so far and asks what to do. The model never talks to a server itself. Only what is new since the last turn is shown.",
  "chooses": "The model asks for tool calls. It only writes them down: the client makes them.",
  "answers": "The model wants no more tools, and answers in words.",
  "failed": "The model's provider gave no usable reply.",
  "tool error":
    "The tool ran and reported a failure, as a result that a model can read and act on.",
  "invalid message": "This is JSON, but no valid JSON-RPC 2.0 message.",
  "stray bytes":
    "Text that is not JSON, where only messages belong. A stdio server must log to stderr, never to stdout.",
  "start": "The client starts the server as a child process, and talks over its stdin and stdout.",
  "stderr": "The server's own log output. It is no part of the protocol.",
  "app problem": "Something went wrong inside an app, or its policy blocked something.",
  "exit": "The server's process ended.",
  "note": "A decision of mcplab's own. No message was sent.",
  "error -32700": "Parse error: the receiver could not read the request as JSON.",
  "error -32600": "Invalid request: the receiver did not accept the form of the message.",
  "error -32601": "Method not found: the receiver does not offer this method.",
  "error -32602": "Invalid params: a name or an argument is unknown, missing or wrong.",
  "error -32603": "Internal error: the receiver failed while it handled the request.",
  "error -32002": "The server has no resource with this URI.",
  "error -32020": "The HTTP headers do not agree with the message that they carry.",
  "error -32021": "The server needs a capability that the client did not declare.",
  "error -32022": "The server does not speak the protocol revision that the request names.",
  "error -32042": "The user must visit a page before this request can go on.",
  "HTTP POST": "Over HTTP, each message from the client travels in a POST. So do OAuth's forms.",
  "HTTP GET": "The client opens a stream for the server's own messages, or fetches OAuth metadata.",
  "HTTP DELETE": "The client ends its session.",
  "HTTP 202": "The server took the message, and sends nothing back in this exchange.",
  "HTTP 401": "The server wants authorization. Its WWW-Authenticate header says where to get it.",
  "HTTP 403": "The server refuses this caller, token scope, Host or Origin.",
  "HTTP 404": "The path is wrong, or the session has ended.",
  "HTTP 405": "The server does not take this HTTP method. For GET and DELETE, that is allowed.",
  "HTTP failed": "No response came, or it broke off.",
};

const NO_REPLY = {
  unanswered: "No reply to this request is in the recording.",
  cancelled: "The sender cancelled this request, so no reply is due.",
  open: "This stream was still open when the recording ended, as is usual.",
  dropped: "No reply came, so the client took the server for an older one.",
};

function entry(table: Record<string, string>, key: string = ""): string | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

export function purposeOf(row: Row): string | undefined {
  if (row.method !== undefined) {
    const purpose = entry(row.layer === "app" ? FROM_APP : {}, row.method) ??
      entry(METHODS, row.method) ?? "This method is no part of the core protocol.";
    return row.kind === "reply" ? `About the request: ${purpose}` : purpose;
  }
  return entry(STEPS, row.title) ??
    (row.layer === "http" ? "The HTTP exchange around the messages." : undefined);
}

/** What is out of the ordinary about this very step. */
export function remarkOn(row: Row): string | undefined {
  if (row.outcome) return NO_REPLY[row.outcome];
  if (row.layer !== "mcp" || row.kind !== "reply") return;
  if (row.partner === undefined && row.method === undefined) {
    return "No request with this id was waiting for a reply.";
  }
  if (row.title === "result" && row.detail.startsWith("needs input:")) {
    return "The server needs more first. The client gathers it and sends the request again.";
  }
  return entry(STEPS, row.title);
}
