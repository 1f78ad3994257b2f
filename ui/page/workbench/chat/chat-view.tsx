import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { escapeControls } from "../../../../report/text.ts";
import { Icon } from "../../base/icon.tsx";
import { request } from "../api.ts";
import { attempt } from "../notices.tsx";
import { route } from "../route.ts";
import { chat, chatDialog, describeUsage, nameOf, turns } from "./page-state.ts";
import { Composer } from "./composer.tsx";
import { ModelsDialog } from "./models-dialog.tsx";
import { SystemDialog } from "./system-dialog.tsx";
import { ToolsDialog, toolTotals } from "./tools-dialog.tsx";
import { Turn } from "./turn.tsx";
import { MoreExamples, Welcome } from "./welcome.tsx";

/** A reader this near the end is following it. */
const NEAR_END_PX = 48;

function Toolbar(): VNode {
  const { models, system, defaultSystem } = chat.value;
  const { on, all } = toolTotals.value;
  const opens = (name: typeof chatDialog.value) => (): unknown => chatDialog.value = name;
  return (
    <div class="toolbar row wrap">
      <button type="button" class="small models" title="Choose a model" onClick={opens("models")}>
        <span class="dot model" />
        <span class="unseen">Model:</span>
        <span class="clip">{models.map(nameOf).join(" and ")}</span>
        <Icon name="down" />
      </button>
      {models.length === 1 && (
        <button type="button" class="quiet small" onClick={opens("compare")}>Compare</button>
      )}
      <button type="button" class="quiet small" onClick={opens("tools")}>
        Tools
        <span class={on === all ? "badge" : "badge warning"}>
          {on === all ? "" : `${on.toLocaleString("en")} of `}
          {all.toLocaleString("en")}
        </span>
      </button>
      <button type="button" class="quiet small" onClick={opens("system")}>
        System prompt{system !== defaultSystem && <span class="badge warning">changed</span>}
      </button>
      <span class="grow" />
      {turns.value.length > 0 && (
        <button
          type="button"
          class="quiet small"
          onClick={() => attempt(request("newConversation", {}))}
        >
          <Icon name="add" />New conversation
        </button>
      )}
    </div>
  );
}

function Transcript(): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const place = useRef({ isFollowing: true, top: 0 }).current;
  const questions = [...Map.groupBy(turns.value, ({ questionId }) => questionId)];
  const wanted = turns.value.find(({ id }) => id === route.value.call)?.id;
  const used = turns.value.flatMap(({ usage }) => usage ?? []);
  const total = (key: keyof typeof used[0]): number => used.reduce((sum, one) => sum + one[key], 0);

  useLayoutEffect(() => {
    const element = scroller.current!;
    const observer = new ResizeObserver(() => {
      if (place.isFollowing) element.scrollTop = element.scrollHeight;
    });
    for (const one of [element, element.firstElementChild!]) observer.observe(one);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => void (place.isFollowing = true), [questions.at(-1)?.[0]]);
  useLayoutEffect(() => {
    if (!wanted) return;
    place.isFollowing = false;
    document.getElementById(wanted)!.parentElement!.parentElement!.scrollIntoView();
  }, [wanted, wanted && route.value]);

  function onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current!;
    const isAtEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    // Text that comes faster than the scrolling must not look like a reader who has left the end.
    if (isAtEnd || scrollTop < place.top) place.isFollowing = isAtEnd;
    place.top = scrollTop;
  }

  return (
    <div
      ref={scroller}
      class="transcript"
      role="region"
      aria-label="Conversation"
      tabIndex={0}
      onScroll={onScroll}
      // What a reader unfolds stays where it is.
      onClick={({ target }) =>
        (target as Element).closest("summary") && (place.isFollowing = false)}
    >
      <div>
        {questions.map(([id, own], index) => (
          <div key={id} class={own.length > 1 ? "exchange two" : "exchange"}>
            <p class="question user prose">{escapeControls(own[0]!.question)}</p>
            <div class="turns">
              {own.map((turn) => (
                <Turn key={turn.id} turn={turn} isMarked={turn.id === wanted} isLater={index > 0} />
              ))}
            </div>
          </div>
        ))}
        <MoreExamples />
        {used.length > 1 && (
          <p class="aside total">
            In all: {describeUsage({
              inputTokens: total("inputTokens"),
              outputTokens: total("outputTokens"),
            })}
          </p>
        )}
      </div>
    </div>
  );
}

export function ChatView(): VNode {
  const dialog = chatDialog.value;
  return (
    <div class="chat">
      <Toolbar />
      {turns.value.length === 0 ? <Welcome /> : <Transcript />}
      <Composer />
      {(dialog === "models" || dialog === "real-model" || dialog === "compare") && (
        <ModelsDialog purpose={dialog} />
      )}
      {dialog === "tools" && <ToolsDialog />}
      {dialog === "system" && <SystemDialog />}
    </div>
  );
}
