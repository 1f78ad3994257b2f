import assert from "node:assert/strict";
import { neededBy } from "../../scripts/gather.ts";
import { pageFiles } from "../../ui/build-page.ts";

const LIMIT = 300_000;

Deno.test("the workbench's first screen takes at most 300 kB of JavaScript", async () => {
  const files = await pageFiles("workbench");
  // With no target, the first screen is the chat.
  const chat = Object.keys(files).find((name) => name.startsWith("chat-view-"));
  assert.ok(chat, "The chat is not loaded on demand.");
  const needed = ["main.js", chat, ...neededBy(new Map(Object.entries(files)), "main.js", chat)];
  const scripts = needed.map((name) => files[name]).join("");
  assert.ok(scripts.includes("Search the catalog") && scripts.includes("/api/state"));
  const bytes = new TextEncoder().encode(scripts).length;
  assert.ok(bytes <= LIMIT, `It takes ${bytes} bytes. Load more of it with onDemand.`);
});
