import assert from "node:assert/strict";
import { PEERS } from "../interop/peers.ts";
import { samplesServer } from "./result-samples.ts";
import { assertAccessible, browserTest, closeBrowser, openWorkbench } from "./workbench.ts";

Deno.test.afterAll(closeBrowser);

browserTest(
  "a call shows its progress, stderr, log and failure, and can be cancelled",
  async () => {
    await using ui = await openWorkbench(["--", ...samplesServer()]);
    const { page, result } = ui;
    const sees = (text: string) => result.getByText(text).waitFor();

    await ui.call("slow");
    await sees("1 of 4 · <b>copying</b>");
    await sees("still busy");
    await page.reload();
    assert.equal(
      await result.getByRole("progressbar").evaluate((bar: HTMLProgressElement) => bar.position),
      0.25,
    );
    await assertAccessible(page);
    await result.getByRole("button", { name: "Cancel the call" }).click();
    await sees("The call was cancelled.");
    await sees("told to stop");

    await ui.call("violation");
    await sees('breaks the tool\'s output schema: count must be integer, not "many"');
    await result.getByRole("tab", { name: "Structured" }).click();
    await sees('"count": "many"');

    await ui.call("chatty");
    await sees("db: <i>log</i> 249");
    await sees("The timeline has the 50 earlier messages.");
    await assertAccessible(page);

    await ui.call("refused");
    await sees("error -32000: <b>no</b>");
    await sees("closed");
    await ui.call("broken");
    await sees("the disk is gone");
    assert.doesNotMatch(await result.innerText(), /--trace/);
  },
);

for (const protocol of ["modern", "legacy"]) {
  browserTest(`elicitation, logs and subscriptions work in the ${protocol} protocol`, async () => {
    await using ui = await openWorkbench(["--protocol", protocol, "everything"]);
    const { page, result } = ui;
    const sees = (text: string) => result.getByText(text).waitFor();
    const press = (name: string) => result.getByRole("button", { name, exact: true }).click();

    await ui.call("test_input_required_result_multi_round");
    await result.getByRole("textbox", { name: "name" }).waitFor();
    await ui.find("echo");
    await page.getByRole("form", { name: "everything asks" }).waitFor();
    await ui.find("test_input_required_result_multi_round");
    await press("Accept");
    await result.locator("[aria-invalid=true]").fill("<b>Ada</b>");
    await assertAccessible(page);
    await page.reload();
    await result.locator("form :focus").waitFor();
    await page.keyboard.press("Enter");
    await sees("Which colour do you like?");
    await press("Decline");
    await sees(
      '"step1":{"action":"accept","content":{"name":"<b>Ada</b>"}},"step2":{"action":"decline"}',
    );
    await result.getByText("What the server asked").click();
    await sees('"action": "decline"');

    // A question waits above any other page, and goes when its call is cancelled.
    await ui.call("visit_page");
    const question = page.getByRole("form", { name: /open a page at example.com/ });
    await question.waitFor();
    await ui.call("test_tool_with_logging");
    await sees("Logged.");
    assert.deepEqual(await result.locator(".logs .prose").allInnerTexts(), [
      "Started.",
      "Working.",
      "Done.",
    ]);
    await question.waitFor();
    await ui.find("visit_page");
    await result.getByRole("button", { name: "Cancel the call" }).click();
    await question.waitFor({ state: "detached" });
    await sees("The call was cancelled.");

    await ui.call("test_audio_content");
    // This rejects for a sound that the browser cannot or may not play.
    await result.locator("audio").evaluate((audio: HTMLAudioElement) => audio.play());

    await ui.find("watched-resource");
    await page.getByRole("button", { name: "Subscribe" }).click();
    await sees("0 updates");
    await ui.call("touch_resource");
    await sees("Announced.");
    await ui.find("watched-resource");
    await sees("1 update");
    await press("Unsubscribe");
    await result.getByText("Result", { exact: true }).waitFor();
    await sees("Watch me.");
    if (protocol === "legacy") {
      await page.getByRole("listbox", { name: "Steps" }).getByText("resources/unsubscribe")
        .waitFor();
    }
  });
}

browserTest("a Python tool that fails shows the exception from its stderr", async () => {
  await using ui = await openWorkbench(["--", ...await PEERS.python("ledger.py")]);
  await ui.call("commit");
  await ui.result.getByText("Error result").waitFor();
  await ui.result.locator("pre").getByText("cannot commit - no transaction is active").waitFor();
  await ui.call("total");
  await ui.result.getByRole("tab", { name: "Raw" }).waitFor();
  assert.doesNotMatch(await ui.result.innerText(), /cannot commit/);
});
