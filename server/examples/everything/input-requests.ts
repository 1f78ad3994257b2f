/**
 * Asking the client for input with the SDK's own means: forms, a page, a model's text and roots.
 * A 2026 client calls again with the answers; a 2025 client gets each request on the open stream.
 */
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  type InputRequest,
  type InputRequests,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { text } from "./content.ts";
import { fromUser } from "./prompts.ts";

type Fields = ElicitRequestFormParams["requestedSchema"]["properties"];

function form(message: string, properties: Fields): InputRequest {
  const required = Object.keys(properties);
  return inputRequired.elicit({
    message,
    requestedSchema: { type: "object", properties, required },
  });
}

function sample(prompt: string): InputRequest {
  return inputRequired.createMessage({
    messages: [{ role: "user", content: text(prompt) }],
    maxTokens: 100,
  });
}

const NAME = form("What is your name?", { name: { type: "string" } });
const CONFIRM = form("Go on?", { ok: { type: "boolean" } });
const GREETING = sample("Write a greeting.");
const ROOTS = inputRequired.listRoots();
const OPTIONS = ["option1", "option2", "option3"];
const TITLED = ["First", "Second", "Third"].map((title, index) => ({
  const: `value${index + 1}`,
  title,
}));
const CHOICES = form("Choose.", {
  untitledSingle: { type: "string", enum: OPTIONS },
  titledSingle: { type: "string", oneOf: TITLED },
  legacyEnum: {
    type: "string",
    enum: ["opt1", "opt2", "opt3"],
    enumNames: ["One", "Two", "Three"],
  },
  untitledMulti: { type: "array", items: { type: "string", enum: OPTIONS } },
  titledMulti: { type: "array", items: { anyOf: TITLED } },
});
const PAGE = inputRequired.elicitUrl({ message: "Open this page.", url: "https://example.com/" });

/** A tool's name, what it asks for, and its rounds. */
const SCRIPTS: [string, string, ...InputRequests[]][] = [
  ["test_input_required_result_elicitation", "a name", { user_name: NAME }],
  ["test_input_required_result_sampling", "a model's answer", {
    capital_question: sample("What is the capital of France?"),
  }],
  ["test_input_required_result_list_roots", "the client's roots", { client_roots: ROOTS }],
  ["test_input_required_result_request_state", "consent, with request state", { confirm: CONFIRM }],
  ["test_input_required_result_tampered_state", "consent, refusing altered state", {
    confirm: CONFIRM,
  }],
  ["test_input_required_result_multiple_inputs", "three things at once", {
    user_name: NAME,
    greeting: GREETING,
    client_roots: ROOTS,
  }],
  ["test_input_required_result_multi_round", "two things, one after the other", { step1: NAME }, {
    step2: form("Which colour do you like?", { color: { type: "string" } }),
  }],
  ["test_missing_capability", "a model's text, so it needs sampling", { greeting: GREETING }],
  ["test_elicitation_sep1330_enums", "a choice in each of the five styles", { choices: CHOICES }],
  ["visit_page", "a visit to a web page", { page: PAGE }],
];

/** Puts the first round that lacks an answer, or else gives all the answers as text. */
function askInRounds(
  { mcpReq }: ServerContext,
  rounds: InputRequests[],
): InputRequiredResult | string {
  const state = mcpReq.requestState<string>();
  const answers: Record<string, unknown> = JSON.parse(state ?? "{}");
  for (const inputRequests of rounds) {
    const keys = Object.keys(inputRequests);
    for (const key of keys) {
      if (inputResponse(mcpReq.inputResponses, key).kind === "missing") continue;
      answers[key] = mcpReq.inputResponses![key];
    }
    if (keys.every((key) => key in answers)) continue;
    return inputRequired({ inputRequests, requestState: JSON.stringify(answers) });
  }
  // Hosting has checked the signature of any state that gets this far.
  return `${state === undefined ? "Answers" : "Answers (state-ok)"}: ${JSON.stringify(answers)}`;
}

const annotations = { readOnlyHint: true };
const A_PROMPT = z.object({ prompt: z.string().describe("What the client's model is asked") });

export function addInputRequests(server: McpServer): void {
  const asking = (
    context: ServerContext,
    rounds: InputRequests[],
  ): InputRequiredResult | CallToolResult => {
    const outcome = askInRounds(context, rounds);
    return typeof outcome === "string" ? { content: [text(outcome)] } : outcome;
  };
  for (const [name, what, ...rounds] of SCRIPTS) {
    const description = `Ask for ${what}.`;
    server.registerTool(name, { description, annotations }, (context) => asking(context, rounds));
  }
  server.registerTool(
    "test_sampling",
    { description: "Put a prompt to the client's model.", inputSchema: A_PROMPT, annotations },
    ({ prompt }, context) => asking(context, [{ reply: sample(prompt) }]),
  );
  server.registerTool(
    "test_input_required_result_capabilities",
    { description: "Ask for each kind of input that the client says it can give.", annotations },
    (context) => {
      const envelope = context.mcpReq.envelope as Record<string, ClientCapabilities> | undefined;
      const can = envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.server.getClientCapabilities();
      return asking(context, [{
        ...(can?.elicitation && { user_name: NAME }),
        ...(can?.sampling && { greeting: GREETING }),
        ...(can?.roots && { client_roots: ROOTS }),
      }]);
    },
  );
  server.registerPrompt(
    "test_input_required_result_prompt",
    { description: "A prompt that asks the user for its context first." },
    (context) => {
      const user_context = form("What is the context?", { context: { type: "string" } });
      const outcome = askInRounds(context, [{ user_context }]);
      return typeof outcome === "string" ? fromUser(text(outcome)) : outcome;
    },
  );
}
