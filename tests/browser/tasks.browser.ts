import assert from "node:assert/strict";
import { modelStandIn } from "../support/model-stand-in.ts";
import { assertAccessible, browserTest, closeBrowser, openWorkbench } from "./workbench.ts";

Deno.test.afterAll(closeBrowser);

browserTest(
  "a sampling request is answered by the user or the model, and a task is listed and cancelled",
  async () => {
    await using model = modelStandIn([{ text: "From the model" }]);
    await using ui = await openWorkbench(["everything", "--base-url", model.url]);
    const { page, result } = ui;
    async function choose(name: string) {
      await page.getByLabel("Search the catalog").fill(name);
      await ui.choose(name);
    }
    const card = page.getByRole("form", { name: "everything asks for a model's reply" });
    await choose("test_sampling");
    await page.getByLabel("prompt", { exact: true }).fill("<b>Capital of France?</b>");
    await ui.run();
    await card.getByText("Capital of France?").waitFor();
    await assertAccessible(page);
    await card.getByLabel("Your reply").fill("Typed by me");
    await card.getByRole("button", { name: "Send my reply" }).click();
    await result.getByText(/Answers.*Typed by me/).waitFor();
    assert.equal(model.requests.length, 0);
    await ui.run();
    await card.getByRole("button", { name: "Let the model answer" }).click();
    await result.getByText(/Answers.*From the model/).waitFor();

    await choose("slow_compute");
    await page.getByLabel("seconds", { exact: true }).fill("600");
    await ui.run();
    await result.getByText(/Counting \(\d+ of 600\)/).waitFor();
    await assertAccessible(page);
    const id = await result.getByText(/^[\da-f-]{36}$/).innerText();
    await result.getByRole("button", { name: "Cancel the task" }).click();
    await result.getByText("Cancelled", { exact: true }).waitFor();
    await ui.run();
    await result.getByText("working", { exact: true }).waitFor();

    await page.getByRole("navigation", { name: "Servers" }).getByRole("button", {
      name: "everything",
    }).click();
    const tasks = page.getByRole("region", { name: "Tasks" });
    await tasks.locator("summary").filter({ hasText: id }).getByText("cancelled").waitFor();
    await assertAccessible(page);
    await tasks.getByRole("button", { name: /^Cancel the task/ }).click();
    await tasks.getByText("cancelled", { exact: true }).nth(1).waitFor();
  },
);
