/** Finds the parts of a timeline, in the workbench or in a recording's page. */
import type { Page } from "playwright-core";

const steps = (page: Page) => page.getByRole("listbox", { name: "Steps" });

export const step = (page: Page, name: RegExp) => steps(page).getByRole("option", { name });
export const selected = (page: Page, name?: RegExp) =>
  steps(page).getByRole("option", { name, selected: true });
export const details = (page: Page) => page.getByRole("region", { name: "The selected step" });
export const counted = (page: Page, count: number) =>
  page.getByText(new RegExp(`^${count.toLocaleString("en")} (of [\\d,]+ )?steps?$`)).waitFor();
