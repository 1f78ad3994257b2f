import type { Signal } from "@preact/signals";
import type { VNode } from "preact";

const KEY_STEP = 2;

interface SplitterProps {
  label: string;
  /** A percentage of the width or height of the splitter's parent. */
  share: Signal<number>;
  range: [least: number, most: number];
  /** The edge of the parent at which the pane lies. */
  edge: "left" | "right" | "bottom";
}

export function Splitter({ label, share, range: [least, most], edge }: SplitterProps): VNode {
  const set = (value: number): void =>
    void (share.value = Math.round(10 * Math.max(least, Math.min(most, value))) / 10);
  function drag({ currentTarget, pointerId, clientX, clientY }: PointerEvent): void {
    const element = currentTarget as HTMLElement;
    if (!element.hasPointerCapture(pointerId)) return;
    const { left, right, bottom, width, height } = element.parentElement!.getBoundingClientRect();
    set(
      100 *
        {
          left: (clientX - left) / width,
          right: (right - clientX) / width,
          bottom: (bottom - clientY) / height,
        }[edge],
    );
  }
  function onKey({ key }: KeyboardEvent): void {
    const [grow, shrink] =
      { left: ["Right", "Left"], right: ["Left", "Right"], bottom: ["Up", "Down"] }[edge];
    if (key === `Arrow${grow}` || key === `Arrow${shrink}`) {
      set(share.value + (key === `Arrow${grow}` ? KEY_STEP : -KEY_STEP));
    }
  }
  return (
    <div
      class={`splitter ${edge}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={edge === "bottom" ? "horizontal" : "vertical"}
      aria-valuenow={share.value}
      aria-valuemin={least}
      aria-valuemax={most}
      onPointerDown={(
        event,
      ) => (event.preventDefault(), event.currentTarget.setPointerCapture(event.pointerId))}
      onPointerMove={drag}
      onKeyDown={onKey}
    />
  );
}
