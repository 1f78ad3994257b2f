/** `mcplab ui` beside Inspector's web page, and by itself at larger sizes. */
import { launchChromium } from "../tests/browser/chromium.ts";
import timeline from "./timeline.ts";
import { printComparison } from "./workbench/comparison.ts";
import { printSizes } from "./workbench/sizes.ts";

export default async function workbench(): Promise<void> {
  {
    // Neither page can reach another host.
    await using browser = await launchChromium([
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]);
    await printComparison(browser);
    await printSizes(browser);
  }
  await timeline();
}
