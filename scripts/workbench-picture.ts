/** Makes docs/workbench.png: the lab's chat with an answered question, and its timeline. */
import { closeBrowser, openWorkbench } from "../tests/browser/workbench.ts";
import { ROOT } from "../tests/support/process.ts";

try {
  await using workbench = await openWorkbench([]);
  const { page } = workbench;
  await page.getByRole("list", { name: "Example questions" }).getByRole("button").first().click();
  await page.getByRole("button", { name: "Save as a test" }).waitFor();
  await page.getByRole("listbox", { name: "Steps" }).getByText("answer", { exact: true }).waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: `${ROOT}docs/workbench.png`, animations: "disabled" });
} finally {
  await closeBrowser();
}
