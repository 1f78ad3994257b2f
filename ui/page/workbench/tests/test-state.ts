import { signal } from "@preact/signals";
import { showView } from "../route.ts";

/** The file that the Tests tab is to scroll to. */
export const soughtFile = signal<string | undefined>(undefined);

export function showTestFile(path: string): void {
  soughtFile.value = path;
  showView("tests");
}
