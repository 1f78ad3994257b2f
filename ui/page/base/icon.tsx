/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import type { VNode } from "preact";

/** Each is drawn with strokes on a grid of 16. */
const PATHS = {
  add: "M8 3v10M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  check: "M3 8.5l3.2 3L13 4.5",
  search: "M7 11.5a4.5 4.5 0 100-9 4.5 4.5 0 000 9zM10.4 10.4l3.1 3.1",
  right: "M6 3.5L10.5 8 6 12.5",
  down: "M3.5 6L8 10.5 12.5 6",
  up: "M3.5 10L8 5.5l4.5 4.5",
  copy: "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  restart: "M13 8a5 5 0 11-1.6-3.7M12.5 2v3h-3",
  play: "M5 3l8 5-8 5z",
  stop: "M4 4h8v8H4z",
  edit: "M3 13l.6-2.9 7.3-7.3 2.3 2.3-7.3 7.3z",
  compare: "M2.5 5h10M10 2.5L12.5 5 10 7.5M13.5 11h-10M6 8.5L3.5 11 6 13.5",
  test: "M5.5 2.5h5M6.5 2.5v4L3 13.5h10L9.5 6.5v-4M5 10h6",
  remove: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  theme: "M8 13.5a5.5 5.5 0 100-11 5.5 5.5 0 000 11zM8 2.5v11M8 5.5h4.5M8 8h5.5M8 10.5h4.5",
  timeline: "M3.5 2.5v11M12.5 2.5v11M3.5 5.5h7M9 4l1.5 1.5L9 7M12.5 10.5h-7M7 9l-1.5 1.5L7 12",
  filter: "M2.5 4h11M4.5 8h7M6.5 12h3",
  link: "M9.5 2.5h4v4M13.5 2.5L7.5 8.5M11.5 9.5v4h-9v-9h4",
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  /** Its accessible name and its tooltip. */
  label: string;
  isSmall?: boolean;
  isPressed?: boolean;
  /** It keeps the focus meanwhile. */
  isDisabled?: boolean;
  onClick(): void;
}

export function IconButton(
  { icon, label, isSmall, isPressed, isDisabled, onClick }: IconButtonProps,
): VNode {
  return (
    <button
      type="button"
      class={isSmall ? "quiet icon small" : "quiet icon"}
      aria-label={label}
      title={label}
      aria-pressed={isPressed}
      aria-disabled={isDisabled}
      onClick={isDisabled ? undefined : onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
