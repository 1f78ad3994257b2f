/** One screen: the catalog, the work area and the timeline. */
import type { VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { Failure } from "../../../failure.ts";
import { FailureView } from "../base/failure-view.tsx";
import { KeysDialog } from "../base/keys-dialog.tsx";
import { storedSignal } from "../base/stored.ts";
import { Tabs } from "../base/tabs.tsx";
import { onDemand } from "../base/on-demand.tsx";
import { CatalogPane } from "./catalog-pane.tsx";
import { dialog, isTimelineAlone, isTimelineShown } from "./frame-state.ts";
import { Header } from "./header.tsx";
import { KEYS } from "./keys.ts";
import { link } from "./mirror.ts";
import { Notices } from "./notices.tsx";
import { Palette } from "./palette.tsx";
import { OtherPrompts } from "./prompts.tsx";
import { currentServer, pane, route, showView } from "./route.ts";
import { ServerStatus } from "./server-status.tsx";
import { Splitter } from "./splitter.tsx";
import { TimelinePane } from "./timeline-pane.tsx";
import { type View, VIEWS } from "./views.tsx";

const AddServer = onDemand(async () => (await import("./add-server/dialog.tsx")).AddServer);

const shares = {
  catalog: storedSignal("catalog-width", 19),
  right: storedSignal("timeline-width", 36),
  bottom: storedSignal("timeline-height", 36),
};
const PANES = [{ id: "catalog", label: "Catalog" }, { id: "work", label: "Work" }, {
  id: "timeline",
  label: "Timeline",
}] as const;

/** A fault in one view leaves the rest of the page working. */
function Guarded({ view }: { view: View }): VNode {
  const [error] = useErrorBoundary();
  return error
    ? (
      <div class="padded">
        <FailureView
          failure={{
            message: Failure.from(error).message,
            hint: "Choose something else, or reload the page.",
          }}
        />
      </div>
    )
    : view.render();
}

function WorkArea(): VNode {
  const server = currentServer.value;
  const view = VIEWS.find(({ id }) => id === route.value.view) ?? VIEWS[0]!;
  return (
    <>
      <div class="view-tabs">
        <Tabs
          label="Work area"
          tabs={VIEWS.map(({ id, label, count }) => ({ id, label, count: count?.() }))}
          selected={view.id}
          onSelect={showView}
        />
      </div>
      <div class="urgent stack">
        {server && <ServerStatus server={server} />}
        <OtherPrompts />
      </div>
      <div class="view" role="tabpanel" tabIndex={-1} aria-label={view.label}>
        <Guarded key={`${view.id} ${view === VIEWS[0] && route.value.name}`} view={view} />
      </div>
    </>
  );
}

function Refused(): VNode {
  return (
    <main class="empty">
      <h1 class="brand">mcplab</h1>
      <strong>This page does not have the secret of the workbench</strong>
      <p>
        Open the whole address that <code>mcplab ui</code> printed in your terminal.
      </p>
    </main>
  );
}

export function Frame(): VNode | null {
  if (link.value === "opening") return null;
  if (link.value === "refused") return <Refused />;
  const onClose = (): void => dialog.value = undefined;
  const style = Object.fromEntries(
    Object.entries(shares).map(([name, { value }]) => [`--${name}`, `${value}%`]),
  );
  return (
    <>
      <Header />
      {link.value === "ended" && (
        <p class="ended error" role="alert">
          <strong>mcplab is no longer running.</strong> Start <code>mcplab ui</code>{" "}
          again, and open the address that it prints.
        </p>
      )}
      <main
        class={`panes ${
          isTimelineAlone.value ? "only-timeline" : isTimelineShown.value ? "" : "without-timeline"
        }`}
        data-pane={pane.value}
        style={style}
      >
        <section class="catalog" aria-label="Catalog">
          <CatalogPane server={currentServer.value} />
        </section>
        <Splitter
          label="Width of the catalog"
          share={shares.catalog}
          range={[10, 40]}
          edge="left"
        />
        <section class="work" aria-label="Work area">
          <WorkArea />
        </section>
        <Splitter
          label="Width of the timeline"
          share={shares.right}
          range={[20, 65]}
          edge="right"
        />
        <Splitter
          label="Height of the timeline"
          share={shares.bottom}
          range={[15, 80]}
          edge="bottom"
        />
        <section class="timeline-pane" aria-label="Timeline">
          <TimelinePane />
        </section>
      </main>
      <nav class="pane-tabs" aria-label="Panes">
        <Tabs
          label="Pane"
          tabs={[...PANES]}
          selected={pane.value}
          onSelect={(id) => pane.value = id}
        />
      </nav>
      <Notices />
      <KeysDialog groups={KEYS} />
      {dialog.value === "palette" && <Palette onClose={onClose} />}
      {dialog.value === "add-server" && <AddServer onClose={onClose} />}
    </>
  );
}
