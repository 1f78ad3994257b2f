/** Hints are written for the command line. A page has fields, dialogs and the timeline for many flags. */
import { SEE_TRACE } from "../../client/failures.ts";

const ON_THE_PAGE: [string | RegExp, string][] = [
  [SEE_TRACE, "The timeline has every message."],
  [", or see each message with --trace", ""],
  [/\. --trace(?:-full)? shows/, ". The timeline shows"],
  [/--trace(?:-full)? shows/, "the timeline shows"],
  ["Run it again with --debug", "Start mcplab ui with --debug"],
  ["are passed with -e KEY=VALUE", "go under “Variables” in “Add a server”"],
  ["as -e KEY=VALUE", "as KEY=VALUE"],
  ["with --protocol legacy", "with an older protocol version, in “Add a server”"],
  ["Leave out --protocol", "Choose no protocol version"],
  [/with --tools(?: GLOB)?/, "under “Tools”"],
  [", lower --max-result, or /reset the conversation", ", or begin a new conversation"],
  [
    ", or use --base-url for a local model, or --provider mock for none",
    " and start mcplab ui again, or choose another model",
  ],
  [/Name another with --model or OPENAI_MODEL/, "Choose another model"],
  [/(?<=Check |and )--base-url(?: or OPENAI_BASE_URL)?/, "the model's base URL"],
  ["Check --model", "Check the model's name"],
  ["in the shell or in .env, or", "in the shell or in .env and start mcplab ui again, or"],
  ["Leave out --watch.", "Run it without subscribing."],
];
/** A flag after one of these is that command's own. */
const OTHER_COMMAND = /\b(?:mcplab|openssl|npx|sh) /;
const FLAG = /(?<![\w-])--[a-z][a-z-]*/g;

export function pageHint(hint: string): string {
  const text = ON_THE_PAGE.reduce((text, [from, to]) => text.replace(from, to), hint);
  const flags = new Set(text.split(OTHER_COMMAND)[0]!.match(FLAG));
  if (flags.size === 0) return text;
  return `${text} ${flags.size === 1 ? "That is a flag" : "Those are flags"} of mcplab ui.`;
}
