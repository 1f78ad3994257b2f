/** What an app is told about the place in which it is shown. */
import type {
  McpUiDisplayMode,
  McpUiHostContext,
  McpUiStyles,
} from "@modelcontextprotocol/ext-apps/app-bridge";
import { VERSION } from "../../../../version.ts";
import type { Theme } from "../../base/theme.tsx";

export const DISPLAY_MODES: McpUiDisplayMode[] = ["inline", "fullscreen", "pip"];
export const TALLEST_INLINE = 1200;

/** The workbench's own colours, by the specification's names. */
const TONES = { info: "blue", danger: "red", success: "teal", warning: "amber" };
const COLOURS = {
  "background-primary": "paper",
  "background-secondary": "panel",
  "background-tertiary": "hover",
  "background-inverse": "ink",
  "text-primary": "ink",
  "text-secondary": "soft",
  "text-tertiary": "soft",
  "text-inverse": "paper",
  "border-primary": "line",
  "border-secondary": "rule",
  "border-tertiary": "rule",
  "ring-primary": "blue",
};

function styleVariables(): McpUiStyles {
  const style = getComputedStyle(document.body);
  const own = (name: string): string => style.getPropertyValue(`--${name}`);
  return Object.fromEntries([
    ...Object.entries(COLOURS).map(([name, colour]) => [`--color-${name}`, own(colour)]),
    ...Object.entries(TONES).flatMap(([name, colour]) => [
      ...["text", "border", "ring"].map((use) => [`--color-${use}-${name}`, own(colour)]),
      [`--color-background-${name}`, `color-mix(in srgb, ${own(colour)} 9%, ${own("paper")})`],
    ]),
    ["--font-sans", style.fontFamily],
    ["--font-mono", own("mono")],
  ]);
}

export function hostContext(
  { clientWidth: width, clientHeight: height }: HTMLElement,
  theme: Theme,
  displayMode: McpUiDisplayMode,
): McpUiHostContext {
  return {
    theme,
    styles: { variables: styleVariables() },
    displayMode,
    availableDisplayModes: DISPLAY_MODES,
    containerDimensions: displayMode === "inline"
      ? { width, maxHeight: TALLEST_INLINE }
      : { width, height },
    locale: navigator.language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    userAgent: `mcplab/${VERSION}`,
    platform: "web",
    deviceCapabilities: {
      touch: navigator.maxTouchPoints > 0,
      hover: matchMedia("(hover: hover)").matches,
    },
  };
}
