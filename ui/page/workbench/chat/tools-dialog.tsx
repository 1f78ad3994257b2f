/** Which tools a model is offered. */
import { computed, type ReadonlySignal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { isVisibleTo } from "../../../../client/apps.ts";
import { isReadOnly, type ToolInfo } from "../../../../client/catalog.ts";
import { oneLine } from "../../../../report/text.ts";
import { Dialog } from "../../base/dialog.tsx";
import { VirtualList } from "../../base/virtual-list.tsx";
import { request } from "../api.ts";
import { catalogs } from "../catalogs.ts";
import { collection } from "../mirror.ts";
import { attempt } from "../notices.tsx";
import { chat, closeChatDialog } from "./page-state.ts";

const ROW_HEIGHT = 30;

interface Tool {
  server: string;
  name: string;
  mayWrite: boolean;
  tokens: number;
}

function toolsMatching(query: string): Tool[] {
  return [...collection("servers").value.values()].flatMap(({ id, label }) => {
    const catalog = catalogs.value.get(id);
    const entries = query.trim() === label ? catalog?.entries : catalog?.find(query);
    return (entries ?? []).filter(({ kind, item }) =>
      kind === "tools" && isVisibleTo("model", item as ToolInfo)
    ).map((entry) => ({
      server: label,
      name: entry.name,
      mayWrite: !isReadOnly(entry.item as ToolInfo),
      tokens: catalog!.reviewOf(entry)?.tokens ?? 0,
    }));
  });
}

const allTools = computed(() => toolsMatching(""));
const toolsOff = computed(() =>
  new Map(chat.value.toolsOff.map(([server, names]) => [server, new Set(names)]))
);

function isOn({ server, name }: Tool): boolean {
  return !toolsOff.value.get(server)?.has(name);
}

export const toolTotals: ReadonlySignal<{ on: number; all: number; tokens: number }> = computed(
  () => {
    const on = allTools.value.filter(isOn);
    const tokens = on.reduce((sum, tool) => sum + tool.tokens, 0);
    return { on: on.length, all: allTools.value.length, tokens };
  },
);

function switchTools(tools: Tool[], isOn: boolean): void {
  const pairs = tools.map(({ server, name }): [string, string] => [server, name]);
  attempt(request("switchTools", { tools: pairs, isOn }));
}

export function ToolsDialog(): VNode {
  const [query, setQuery] = useState("");
  const tools = useMemo(() => toolsMatching(query), [query, allTools.value]);
  const { on, all, tokens } = toolTotals.value;
  const hasSeveral = collection("servers").value.size > 1;
  const [which, count] = [query.trim() ? "These" : "All", (n: number) => n.toLocaleString("en")];
  return (
    <Dialog title="Tools for the model" class="chat-dialog" onClose={closeChatDialog}>
      <div class="row">
        <input
          type="search"
          class="grow"
          aria-label="Search the tools"
          placeholder={hasSeveral ? "Words, or the name of a server" : "Search"}
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        />
        <button type="button" onClick={() => switchTools(tools, true)}>{which} on</button>
        <button type="button" onClick={() => switchTools(tools, false)}>{which} off</button>
      </div>
      {tools.length === 0
        ? <p class="empty">{all === 0 ? "No open server has a tool." : "Nothing matches."}</p>
        : (
          <VirtualList
            role="group"
            aria-label="Tools"
            count={tools.length}
            rowHeight={ROW_HEIGHT}
            reveal={0}
            revealKey={query}
            row={(index, style) => {
              const tool = tools[index]!;
              return (
                <label key={`${query} ${index}`} class="entry row" style={style}>
                  <input
                    type="checkbox"
                    checked={isOn(tool)}
                    onChange={({ currentTarget }) => switchTools([tool], currentTarget.checked)}
                  />
                  <span class="name clip">{oneLine(tool.name, 120)}</span>
                  <span class="grow clip soft">{hasSeveral && oneLine(tool.server, 60)}</span>
                  {tool.mayWrite && <span class="badge warning">may write</span>}
                  <span class="aside">{count(tool.tokens)} tokens</span>
                </label>
              );
            }}
          />
        )}
      <p class="soft" role="status">
        On: {count(on)} of {count(all)}. That adds about {count(tokens)} tokens to each request.
      </p>
    </Dialog>
  );
}
