import assert from "node:assert/strict";
import * as fc from "fast-check";
import type { Locator, Page } from "playwright-core";
import { canonicalJson, type JsonObject, parseJson } from "../../protocol/json.ts";
import { formCases, type Step } from "../support/form-cases.ts";
import { httpServer } from "../support/scripted-server.ts";
import { assertAccessible, browserTest, closeBrowser, openWorkbench } from "./workbench.ts";

Deno.test.afterAll(closeBrowser);

const CASES = Number(Deno.env.get("MCPLAB_RUNS") ?? 24);

/** A server that echoes its arguments. `sentBy` gives those that an action makes it receive. */
function echoServer(schemas: Record<string, JsonObject>) {
  let call = Promise.withResolvers<unknown>();
  const server = httpServer({
    "tools/list": () => ({
      tools: Object.entries(schemas).map(([name, inputSchema]) => ({ name, inputSchema })),
    }),
    "tools/call": ({ params }) => {
      call.resolve(params.arguments ?? {});
      return { content: [{ type: "text", text: JSON.stringify(params.arguments) ?? "{}" }] };
    },
  });
  async function sentBy(action: () => Promise<unknown>) {
    call = Promise.withResolvers();
    const timer = setTimeout(() => call.resolve("nothing"), 15_000);
    await action();
    return canonicalJson(await call.promise.finally(() => clearTimeout(timer)));
  }
  return { ...server, sentBy };
}

const labelled = (scope: Page | Locator, label: string) => scope.getByLabel(label, { exact: true });

/** A recursive schema repeats its names. A field's control comes before its parts, and its buttons after. */
async function enter(scope: Locator, label: string, step: Step): Promise<void> {
  const control = labelled(scope, label).first();
  const button = (name: string) => labelled(scope, `${name} to ${label}`).last();
  switch (step.does) {
    case "type":
      return await control.fill(step.text).then(() => control.blur());
    case "select":
      return void await control.selectOption({ label: step.text });
    case "radio":
      return await labelled(control, step.text).check();
    case "send as":
      return void await labelled(scope, `Send ${label} as`).first().selectOption(step.text);
    case "tick":
      for (const text of step.texts) await labelled(control, text).check();
      return;
    case "branch":
      await (step.tag ? labelled(control, step.tag) : labelled(scope, `Type of ${label}`))
        .selectOption({ index: step.index + 1 });
      return await enter(scope, label, step.then);
    case "list":
    case "tuple":
      if (step.does === "tuple") await button("Add items").click();
      for (const [index, item] of step.items.entries()) {
        if (step.does === "list") await button("Add an item").click();
        await enter(control, `${label}.${index}`, item);
      }
      return;
    case "object": {
      const closed = control.locator("> button").and(button("Add fields"));
      if (await closed.count() > 0) await closed.click();
      else if (
        step.entries.length === 0 && await control.locator("> .field, > .chooser").count() === 0
      ) {
        await enter(scope, label, { does: "send as", text: "empty" });
      }
      for (const [key, member] of step.members) await enter(control, key, member);
      for (const [index, [key, entry]] of step.entries.entries()) {
        await button("Add a key").click();
        await labelled(control, `Key of ${label} entry ${index + 1}`).fill(key);
        await enter(control, `${label} entry ${index + 1}`, entry);
      }
    }
  }
}

browserTest(
  "the form sends exactly the value that was entered, for generated schemas",
  async () => {
    const cases = await fc.sample(formCases, { seed: 3, numRuns: CASES });
    const steps = JSON.stringify(cases.map(({ step }) => step));
    for (const kind of ["type", "select", "radio", "send as", "tick", "list", "tuple", "branch"]) {
      assert(steps.includes(`"does":"${kind}"`), `No case has the step "${kind}".`);
    }
    using server = echoServer(
      Object.fromEntries(cases.map(({ schema }, index) => [`case${index}`, schema])),
    );
    await using workbench = await openWorkbench([server.url], {
      browser: { viewport: { width: 1440, height: 2000 } },
    });
    const { page, choose, run } = workbench;
    const form = page.getByRole("form", { name: "Arguments" });
    for (const [index, { schema, value, step }] of cases.entries()) {
      await page.getByPlaceholder(/^Search \d+ items/).fill(`case${index}`);
      await choose(`case${index}`);
      await page.getByRole("heading", { name: `case${index}`, exact: true }).waitFor();
      assert(step.does === "object");
      const sent = await server.sentBy(async () => {
        for (const [key, member] of step.members) await enter(form, key, member);
        await run();
      }).catch(String);
      assert.equal(sent, canonicalJson(value), `${sent}\n${JSON.stringify({ step, schema })}`);
    }
  },
);

const SEARCH = {
  type: "object",
  required: ["query", "to"],
  properties: {
    query: { type: "string", description: "What to find.", examples: ["cats"] },
    limit: { type: "integer", maximum: 100, default: 10 },
    to: { type: "object", required: ["city"], properties: { city: { type: "string" } } },
    tags: { type: "array", items: { type: "string" } },
    zone: { enum: Array.from({ length: 5000 }, (_, index) => `zone-${index}`) },
    pet: {
      oneOf: ["cat", "dog"].map((kind) => ({
        type: "object",
        properties: {
          kind: { const: kind },
          name: { type: "string" },
          [`${kind}Food`]: { type: "string" },
        },
      })),
    },
    api_key: { type: "string" },
  },
};

browserTest("errors, the keyboard, the JSON view, a reload and a changed schema", async () => {
  const schemas: Record<string, JsonObject> = { search: SEARCH, bare: { type: "object" } };
  using server = echoServer(schemas);
  await using workbench = await openWorkbench([server.url]);
  const { page, choose, run } = workbench;
  const { keyboard } = page;
  const field = (label: string) => labelled(page, label);
  const focused = (label: string) => field(label).and(page.locator(":focus")).waitFor();
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const assertSends = async (value: unknown, action: () => Promise<unknown> = run) =>
    assert.equal(await server.sentBy(action), canonicalJson(value));

  await choose("bare");
  await page.getByText("It takes no arguments.").waitFor();
  await choose("search");
  assert.equal(await field("limit").getAttribute("placeholder"), "Default: 10");
  await field("limit").fill("12x");
  await run();
  await focused("limit");
  await page.getByText("This is not a number.").waitFor();
  assert.equal(await field("limit").inputValue(), "12x");
  await field("limit").fill("101");
  await run();
  await focused("query");
  assert.deepEqual(
    await page.locator(".schema-form").getByRole("alert").allInnerTexts(),
    ["This is required.", "This must be <= 100.", "This is required."],
  );
  await assertAccessible(page);
  await keyboard.type("cats");
  assert.equal(await field("query").getAttribute("aria-invalid"), "false");
  assert.equal(await field("city").getAttribute("aria-invalid"), "true");
  await field("limit").fill("");
  await field("city").fill("Oslo");
  const base = { query: "cats", to: { city: "Oslo" } };
  await assertSends(base, () => keyboard.press("Enter"));

  // Rows are added, moved and removed by keyboard, and the focus is never lost.
  for (const [index, tag] of ["a", "b", "c"].entries()) {
    await field("Add an item to tags").press("Enter");
    await focused(`tags.${index}`);
    await keyboard.type(tag);
  }
  await field("Move tags.0 down").press("Enter");
  await focused("Move tags.1 down");
  await keyboard.press("Enter");
  await focused("Move tags.2 down");
  await field("Remove tags.0").press("Enter");
  await focused("Add an item to tags");
  await field("zone").fill("499");
  await page.getByRole("option", { name: "zone-4999" }).waitFor();
  for (const key of ["ArrowUp", "Enter"]) await keyboard.press(key);

  // Looking at another branch, or at "not set", loses nothing.
  await field("kind").selectOption("cat");
  await field("name").fill("Tom");
  await field("catFood").fill("fish");
  await field("kind").selectOption("dog");
  const more = { ...base, tags: ["c", "a"], zone: "zone-4999" };
  await assertSends({ ...more, pet: { kind: "dog", name: "Tom" } });
  await field("kind").selectOption("cat");
  await field("Send tags as").selectOption("not set");
  await field("Send tags as").selectOption("set");
  await press("Reset");
  await press("Undo the reset");
  await assertSends({ ...more, pet: { kind: "cat", name: "Tom", catFood: "fish" } });

  await press("Edit as JSON");
  const editor = field("Arguments as JSON");
  // When Chromium itself replaces a selection, it tries an inline style, which the policy refuses.
  const replaceJson = async (text: string) => {
    await editor.press("ControlOrMeta+a");
    await keyboard.press("Backspace");
    await keyboard.insertText(text);
  };
  assert.match(await editor.innerText(), /"catFood": "fish"/);
  await replaceJson('{"query": ');
  await press("Edit as a form");
  await page.getByText("The value is not JSON").waitFor();
  await focused("Arguments as JSON");
  await assertAccessible(page);
  await replaceJson(JSON.stringify(base));
  await assertSends(base, () => keyboard.press("Control+Enter"));
  assert.equal(await editor.innerText(), JSON.stringify(base));
  await keyboard.press("Tab");
  assert.equal(await page.locator(":focus").innerText(), "Run");
  const odd = '{"query":"a\\r\\nb","limit":"ten","to":null,"zone":7,"big":[12345678901234567890]}';
  await replaceJson(odd);
  await press("Edit as a form");
  assert.equal(await field("limit").inputValue(), '"ten"');
  await run();
  await assertSends(parseJson(odd), () => press("Send anyway"));

  await press("Reset");
  await field("query").fill("kept");
  await field("limit").fill("1e");
  await field("api_key").fill("hush");
  await choose("bare");
  await choose("search");
  assert.equal(await field("api_key").inputValue(), "hush");
  await page.reload();
  const typed = () =>
    Promise.all(["query", "limit", "api_key"].map((name) => field(name).inputValue()));
  assert.deepEqual(await typed(), ["kept", "1e", ""]);
  assert.doesNotMatch(await page.evaluate<string>("JSON.stringify(sessionStorage)"), /hush/);

  await field("limit").fill("5");
  schemas.search = {
    type: "object",
    properties: { query: { type: "string" }, page: { type: "integer" } },
  };
  await keyboard.press("Control+k");
  await page.getByRole("dialog").getByRole("combobox").fill("Restart");
  await page.getByRole("dialog").getByRole("option", { name: /^Restart/ }).click();
  await field("page").fill("2");
  await page.getByText("This is not in the schema.").first().waitFor();
  await field("Remove arguments entry 2").click();
  await field("Remove arguments entry 1").click();
  await assertSends({ query: "kept", page: 2 });
});

browserTest("a server's completions, and its question with titled choices", async () => {
  await using workbench = await openWorkbench(["everything"]);
  const { page, choose, run, result } = workbench;
  const field = (label: string) => labelled(page, label);
  const suggestions = page.getByRole("listbox", { name: "Suggestions" }).getByRole("option");
  await page.getByPlaceholder(/^Search \d+ items/).fill("with_arguments");
  await choose("test_prompt_with_arguments");
  await field("arg1").fill("par");
  await suggestions.first().waitFor();
  assert.deepEqual(await suggestions.allInnerTexts(), ["paris", "park", "party"]);
  await assertAccessible(page);
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await field("arg2").fill("anything");
  await page.keyboard.press("Enter");
  await result.getByText('with "park" and "anything"').first().waitFor();

  await page.getByPlaceholder(/^Search \d+ items/).fill("sep1330");
  await choose("test_elicitation_sep1330_enums");
  await run();
  await field("untitledSingle").selectOption("option2");
  await field("titledSingle").selectOption({ label: "Third" });
  await field("legacyEnum").selectOption({ label: "One" });
  await labelled(field("untitledMulti"), "option3").check();
  await page.getByRole("button", { name: "Accept" }).click();
  await field("titledMulti").locator(":focus").waitFor();
  await page.keyboard.press("Space");
  await page.getByRole("button", { name: "Accept" }).click();
  await result.getByText("value3").first().waitFor();
  assert.match(await result.innerText(), /option2.*value3.*opt1.*option3.*value1/s);
});
