import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { oneLine } from "../../../report/text.ts";
import type { ServerView } from "../../state.ts";
import { Icon, IconButton } from "../base/icon.tsx";
import { ThemeButton } from "../base/theme.tsx";
import { dialog, isTimelineAlone, isTimelineShown, MODIFIER } from "./frame-state.ts";
import { collection, link } from "./mirror.ts";
import { currentServer, showServer } from "./route.ts";

const STATES = {
  starting: { tone: "warning", words: "starting" },
  open: { tone: "fine", words: "connected" },
  dead: { tone: "error", words: "not connected" },
};

export function StateDot({ server }: { server: ServerView }): VNode {
  const state = link.value === "ended" ? "dead" : server.state;
  const { tone, words } = STATES[state];
  return (
    <span
      class={state === "starting" ? "spinner" : `dot ${tone}`}
      role="img"
      aria-label={words}
    />
  );
}

export function Header(): VNode {
  const list = useRef<HTMLElement>(null);
  useEffect(
    () =>
      void list.current!.querySelector("[aria-pressed=true]")?.scrollIntoView({
        block: "nearest",
        inline: "nearest",
      }),
    [currentServer.value?.label],
  );
  return (
    <header class="row">
      <h1 class="brand">mcplab</h1>
      <nav ref={list} class="servers row" aria-label="Servers">
        {[...collection("servers").value.values()].map((server) => (
          <button
            key={server.id}
            type="button"
            class="quiet"
            aria-pressed={server === currentServer.value}
            title={server.address}
            onClick={() => showServer(server.id)}
          >
            <StateDot server={server} />
            <span class="clip">{oneLine(server.label, 60)}</span>
          </button>
        ))}
      </nav>
      <button
        type="button"
        class="quiet"
        aria-label="Add a server"
        onClick={() => dialog.value = "add-server"}
      >
        <Icon name="add" />
        <span class="roomy">Add a server</span>
      </button>
      <span class="grow" />
      <button
        type="button"
        class="palette-button"
        onClick={() => dialog.value = "palette"}
      >
        <Icon name="search" />
        <span class="words grow">Go to anything</span>
        <kbd class="roomy">{MODIFIER} K</kbd>
      </button>
      <span class="roomy" hidden={isTimelineAlone.value}>
        <IconButton
          icon="timeline"
          label="Show the timeline"
          isPressed={isTimelineShown.value}
          onClick={() => isTimelineShown.value = !isTimelineShown.value}
        />
      </span>
      <ThemeButton />
    </header>
  );
}
