/** Starts the workbench of the mcplab that is its argument, and fetches its page's script. */
import assert from "node:assert/strict";

const args = ["ui", "--json", "--no-open", "--port", "0"];
await using ui = new Deno.Command(Deno.args[0]!, { args, stdout: "piped" }).spawn();
const { value } = await ui.stdout.pipeThrough(new TextDecoderStream()).getReader().read();
const { url, error } = JSON.parse(value ?? "{}");
assert.ok(url, error?.message);
const script = await (await fetch(new URL("/main.js", url))).text();
assert.match(script, /Add a server/);
console.log("The workbench opens with no network.");
