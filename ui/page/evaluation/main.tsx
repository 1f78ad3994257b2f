/** The page that `test --html` writes. */
import { signal } from "@preact/signals";
import { render, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ThemeButton } from "../base/theme.tsx";
import { addressOf, placeAt, report } from "./data.ts";
import { Overview } from "./overview.tsx";
import { RunView } from "./run-view.tsx";

const address = signal(location.hash);
addEventListener("hashchange", () => address.value = location.hash);

const started = new Date(report.started)
  .toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function Page(): VNode {
  const place = placeAt(address.value);
  const lastTest = useRef<number | undefined>(undefined);
  // The way back leads to the cell that was opened.
  useLayoutEffect(() => {
    if (place) lastTest.current = place.test;
    else if (lastTest.current !== undefined) {
      document.querySelector<HTMLElement>(`a[href="${addressOf(lastTest.current)}"]`)?.focus();
    }
  }, [place?.test]);
  return (
    <>
      <header class="row wrap">
        <h1 class="brand">mcplab test</h1>
        <span class={`badge ${report.hasFailed ? "error" : "fine"}`}>{report.counts}</span>
        <span class="soft grow clip">{started}</span>
        <ThemeButton />
      </header>
      {!place && address.value.length > 1 && (
        <p class="warning remark" role="alert">This page has no run at that address.</p>
      )}
      {place ? <RunView {...place} /> : <Overview />}
    </>
  );
}

document.title = `${report.counts} · mcplab test`;
document.body.replaceChildren();
render(<Page />, document.body);
