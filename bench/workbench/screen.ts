/// <reference lib="dom" />
/**
 * Watches and clicks a page. Playwright's own locators walk the whole document at each try, which
 * would charge the larger page for the benchmark's work.
 */
import type { CDPSession, Page } from "playwright-core";
import { abortable } from "../../system/timers.ts";

/** A CSS selector, and a text that the element has. */
export type Spot = [selector: string, text?: string];

const LIMIT_MS = 60_000;

export class TooSlow extends Error {}

/** A frozen page answers nothing, so the limit is kept outside it. */
export function bounded<T>(work: Promise<T>, what: string, ms: number = LIMIT_MS): Promise<T> {
  const limit = AbortSignal.timeout(ms);
  return abortable(work, limit).catch((error) => {
    throw limit.aborted ? new TooSlow(`Waited ${ms} ms for ${what}.`) : error;
  });
}

type Metrics = Record<"ThreadTime" | "ProcessTime" | "JSHeapUsedSize", number>;

/** In seconds and bytes. */
export async function metricsOf(session: CDPSession): Promise<Metrics> {
  const { metrics } = await session.send("Performance.getMetrics");
  return Object.fromEntries(metrics.map(({ name, value }) => [name, value])) as Metrics;
}

/** Waits until `spot` is in the window and has been painted, and gives its middle. */
export function shown(
  page: Page,
  [selector, text = ""]: Spot,
  { click = false } = {},
): Promise<{ x: number; y: number }> {
  const found = page.evaluate(async ({ selector, text, click }) => {
    for (;;) {
      const elements = [...document.querySelectorAll<HTMLElement>(selector)]
        .filter(({ textContent }) => textContent.includes(text));
      await new Promise((resolve) =>
        elements.length > 0
          ? requestAnimationFrame(() => setTimeout(resolve))
          : new MutationObserver((_, observer) => resolve(observer.disconnect()))
            .observe(document, { subtree: true, childList: true, characterData: true })
      );
      for (const element of elements) {
        const { left, top, width, height } = element.getBoundingClientRect();
        const [x, y] = [left + width / 2, top + height / 2];
        if (width === 0 || x < 0 || x > innerWidth || y < 0 || y > innerHeight) continue;
        // A pointer would have to wait for a control that is still sliding into place.
        if (click) element.click();
        return { x, y };
      }
    }
  }, { selector, text, click });
  return bounded(found, `"${text}" in ${selector}`);
}
