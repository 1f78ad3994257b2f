/** A tool's app, with the switches for how it is shown. */
import type { McpUiDisplayMode } from "@modelcontextprotocol/ext-apps/app-bridge";
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Failure } from "../../../../failure.ts";
import { oneLine, plural } from "../../../../report/text.ts";
import type { AppSource } from "../../../server/apps.ts";
import { FailureView } from "../../base/failure-view.tsx";
import { IconButton } from "../../base/icon.tsx";
import { theme } from "../../base/theme.tsx";
import { request } from "../api.ts";
import { showInTimeline } from "../frame-state.ts";
import { attempt } from "../notices.tsx";
import { AppQuestions, AppRemarks } from "./app-remarks.tsx";
import { type Appearance, RunningApp } from "./running-app.ts";

const MODE_NAMES = { inline: "Inline", fullscreen: "Fullscreen", pip: "Picture in picture" };
const WIDTHS = { "100%": "Full width", "768px": "768 px", "360px": "360 px" };

interface ChoiceProps {
  label: string;
  value: string;
  names: Record<string, string>;
  /** Without it, all are. */
  enabled?: string[];
  onChoose(value: string): void;
}

function Choice({ label, value, names, enabled, onChoose }: ChoiceProps): VNode {
  return (
    <select
      aria-label={label}
      title={label}
      value={value}
      onInput={({ currentTarget }) => onChoose(currentTarget.value)}
    >
      {Object.entries(names).map(([key, name]) => (
        <option key={key} value={key} disabled={enabled?.includes(key) === false}>{name}</option>
      ))}
    </select>
  );
}

export function AppView({ source, uri }: { source: AppSource; uri: string }): VNode {
  const [section, stage] = [useRef<HTMLElement>(null), useRef<HTMLDivElement>(null)];
  const appearance = useMemo<Appearance>(
    () => ({ theme: signal(theme.peek()), mode: signal("inline"), isModeChosen: false }),
    [],
  );
  /** A new number loads the app anew, and 0 closes it. */
  const [loading, setLoading] = useState(1);
  const [{ app, failure }, setState] = useState<{ app?: RunningApp; failure?: Failure }>({});
  const [width, setWidth] = useState("100%");
  const [mode, problems] = [appearance.mode.value, app?.problems.value.length ?? 0];

  function chooseMode(chosen: string): void {
    appearance.isModeChosen = true;
    appearance.mode.value = chosen as McpUiDisplayMode;
  }

  function close(): void {
    appearance.mode.value = "inline";
    setLoading(0);
  }

  useEffect(() => {
    appearance.theme.value = theme.value;
  }, [theme.value]);
  // The top layer lifts it over the page without moving its frame, which would load that anew.
  useLayoutEffect(() => {
    section.current!.popover = mode === "inline" ? null : "manual";
    if (mode !== "inline") section.current!.togglePopover(true);
  }, [mode]);
  useLayoutEffect(() => {
    let [running, isWanted]: [RunningApp | undefined, boolean] = [undefined, true];
    setState({});
    if (loading === 0) return;
    request("openApp", { source, hostOrigin: location.origin }).then((start) => {
      if (!isWanted) return attempt(request("closeApp", { id: start.id }));
      running = new RunningApp(start, stage.current!, appearance);
      running.onDone = close;
      setState({ app: running });
    }).catch((error) => isWanted && setState({ failure: Failure.from(error) }));
    return () => {
      isWanted = false;
      if (running) attempt(running.close());
    };
  }, [loading]);

  const isStarting = loading > 0 && !failure && !app?.isReady.value && problems === 0;
  return (
    <section
      ref={section}
      class={`mcp-app ${mode}`}
      aria-label={`App ${oneLine(uri, 200)}`}
      onKeyDown={({ key }) => key === "Escape" && chooseMode("inline")}
    >
      <div class="row wrap switches">
        <span class="row grow about">
          <span class="badge app">App</span>
          <span class="mono soft clip">{oneLine(uri, 200)}</span>
          {isStarting && <span class="spinner" />}
          {problems > 0 && <span class="badge warning">{plural(problems, "problem")}</span>}
        </span>
        <span class="row controls">
          {app && (
            <>
              <Choice label="Width of the app" value={width} names={WIDTHS} onChoose={setWidth} />
              <Choice
                label="Display mode"
                value={mode}
                names={MODE_NAMES}
                enabled={app.modes.value}
                onChoose={chooseMode}
              />
              <IconButton
                icon="theme"
                label={`Show the app ${appearance.theme.value === "dark" ? "light" : "dark"}`}
                isSmall
                onClick={() =>
                  appearance.theme.value = appearance.theme.value === "dark" ? "light" : "dark"}
              />
              <IconButton
                icon="timeline"
                label="Show the app's messages"
                isSmall
                onClick={() => {
                  if (mode === "fullscreen") chooseMode("inline");
                  showInTimeline(app.start.id);
                }}
              />
            </>
          )}
          <IconButton
            icon={loading ? "restart" : "play"}
            label={loading ? "Reload the app" : "Open the app"}
            isSmall
            onClick={() => setLoading(loading + 1)}
          />
          {loading > 0 && (
            <IconButton
              icon="close"
              label={mode === "inline" ? "Close the app" : "Show the app inline"}
              isSmall
              onClick={() => mode === "inline" ? close() : chooseMode("inline")}
            />
          )}
        </span>
      </div>
      {failure && (
        <div class="remarks">
          <FailureView failure={failure} />
        </div>
      )}
      <div
        key="stage"
        ref={stage}
        class="stage"
        style={{ "--width": width, colorScheme: appearance.theme.value }}
      />
      {app && <AppQuestions app={app} />}
      {app && <AppRemarks app={app} />}
    </section>
  );
}
