/** What the page shows. It is in the address, so a reload and the Back button keep it. */
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Entry } from "../../../client/catalog.ts";
import type { CallView, ServerView } from "../../state.ts";
import { collection } from "./mirror.ts";

export interface Route {
  server?: string;
  /** The tab of the work area. Without one, it shows the chosen item or else its server. */
  view?: string;
  kind?: Entry["kind"];
  name?: string;
  /** The call whose result is shown. Without one, it is the item's latest. */
  call?: string;
}

export const route = signal<Route>({});
/** Which pane a narrow window shows. */
export const pane = signal<"catalog" | "work" | "timeline">("catalog");

export const currentServer: ReadonlySignal<ServerView | undefined> = computed(() => {
  const servers = collection("servers").value;
  return servers.get(route.value.server ?? "") ?? servers.values().next().value;
});

export function readRoute(): void {
  route.value = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (route.value.name ?? route.value.view) pane.value = "work";
}

/** What `changes` leaves out stays as it is. */
export function go(changes: Route, how: "push" | "replace" = "push"): void {
  const entries = Object.entries({ ...route.value, ...changes }).filter(([, value]) =>
    value !== undefined
  );
  const hash = `#${new URLSearchParams(entries)}`;
  if (hash !== location.hash) history[`${how}State`](null, "", hash);
  route.value = Object.fromEntries(entries);
}

export function showView(view: string | undefined): void {
  go({ view });
  pane.value = "work";
}

/** With no target, the first screen is the chat with the lab's example questions. */
export function openLabOnChat(): void {
  const stop = effect(() => {
    const first = collection("servers").value.values().next().value;
    if (!first || first.state === "starting") return;
    if (first.isLab && location.hash === "") {
      go({ view: "chat" }, "replace");
      pane.value = "work";
    }
    queueMicrotask(() => stop());
  });
}

export function showServer(server: string | undefined): void {
  go({ server, view: undefined, kind: undefined, name: undefined, call: undefined });
  pane.value = "work";
}

export function showItem(
  server: string,
  { kind, name }: Pick<Entry, "kind" | "name">,
  how?: "replace",
): void {
  go({ server, kind, name, view: undefined, call: undefined }, how);
  if (!how) pane.value = "work";
}

export function showCall({ id, serverId, kind, name }: CallView): void {
  go({ server: serverId, kind, name, view: undefined, call: id });
  pane.value = "work";
}
