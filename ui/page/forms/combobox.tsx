import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../failure.ts";
import { oneLine, withCommas } from "../../../report/text.ts";
import { Icon } from "../base/icon.tsx";
import type { Naming } from "./control.ts";

const MAX_SUGGESTIONS = 100;

export interface Suggestion {
  value: unknown;
  label: string;
}

interface ComboboxProps {
  naming: Naming;
  text: string;
  placeholder: string;
  /** How long typing must pause before `suggest` is asked. */
  delayMs?: number;
  suggest(text: string, signal: AbortSignal): Suggestion[] | Promise<Suggestion[]>;
  onType(text: string): void;
  onPick(value: unknown): void;
}

/** A text field with suggestions. Any text may be typed. */
export function Combobox(
  { naming, text, placeholder, delayMs = 0, suggest, onType, onPick }: ComboboxProps,
): VNode {
  const [isOpen, setOpen] = useState(false);
  const [{ found, failure }, setAnswer] = useState<{ found: Suggestion[]; failure?: string }>({
    found: [],
  });
  const [active, setActive] = useState(-1);
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => setActive(-1), [text, found]);
  useEffect(() => {
    if (!isOpen) return setAnswer({ found: [] });
    const stop = new AbortController();
    const timer = setTimeout(async () => {
      const answer = await Promise.try(suggest, text, stop.signal).then(
        (found) => ({ found }),
        (error) => ({ found: [], failure: oneLine(messageOf(error), 200) }),
      );
      if (!stop.signal.aborted) setAnswer(answer);
    }, delayMs);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [isOpen, text]);
  useLayoutEffect(() => {
    list.current?.children[active]?.scrollIntoView({ block: "nearest" });
  }, [active]);

  const isDone = found.length === 1 && found[0]!.value === text;
  const shown = isOpen && !isDone ? found.slice(0, MAX_SUGGESTIONS) : [];
  useLayoutEffect(() => {
    if (shown.length > 0) list.current!.parentElement!.scrollIntoView({ block: "nearest" });
  }, [shown.length > 0]);
  const listId = `${naming.id}-list`;

  function pick({ value }: Suggestion): void {
    onPick(value);
    setOpen(false);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) {
      setOpen(true);
      const from = active < 0 && step < 0 ? 0 : active;
      if (shown.length > 0) setActive((from + step + shown.length) % shown.length);
    } else if (event.key === "Enter" && shown[active] && !event.ctrlKey && !event.metaKey) {
      pick(shown[active]);
    } else if (event.key === "Escape" && shown.length > 0) {
      event.stopPropagation();
      setOpen(false);
    } else {
      if (event.key === "Enter") setOpen(false);
      return;
    }
    event.preventDefault();
  }

  return (
    <div class="combobox">
      <input
        {...naming}
        type="text"
        role="combobox"
        autoComplete="off"
        spellcheck={false}
        aria-autocomplete="list"
        aria-expanded={shown.length > 0}
        aria-controls={listId}
        aria-activedescendant={shown[active] && `${listId}-${active}`}
        placeholder={placeholder}
        value={text}
        onInput={({ currentTarget }) => {
          onType(currentTarget.value);
          setOpen(true);
        }}
        onClick={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
      />
      <Icon name="down" />
      <div
        class="popup"
        hidden={shown.length === 0}
        onMouseDown={(event) => event.preventDefault()}
      >
        <ul
          ref={list}
          id={listId}
          class="plain"
          role="listbox"
          aria-label="Suggestions"
          tabIndex={-1}
        >
          {shown.map((one, index) => (
            <li
              key={index}
              id={`${listId}-${index}`}
              class="clip"
              role="option"
              aria-selected={index === active}
              onClick={() => pick(one)}
            >
              {one.label}
            </li>
          ))}
        </ul>
        {found.length > MAX_SUGGESTIONS && (
          <p class="soft">
            Type to find one of the {withCommas(found.length - MAX_SUGGESTIONS)} others.
          </p>
        )}
      </div>
      {failure && <p class="popup soft" role="status">There are no completions. {failure}</p>}
    </div>
  );
}
