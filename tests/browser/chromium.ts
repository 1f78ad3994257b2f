/** The Chromium that is installed, with its own calls home turned off. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];

export function launchChromium(flags: string[] = []) {
  const folders = (Deno.env.get("PATH") ?? "").split(delimiter);
  const executablePath = Deno.env.get("CHROMIUM") ??
    NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error("No Chromium on PATH. Install it, or set CHROMIUM to it.");
  return chromium.launch({
    executablePath,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      ...flags,
    ],
  });
}
