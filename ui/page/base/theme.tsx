import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { VNode } from "preact";
import { IconButton } from "./icon.tsx";
import { storedSignal } from "./stored.ts";

export type Theme = "light" | "dark";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const isSystemDark = signal(prefersDark.matches);
prefersDark.addEventListener("change", ({ matches }) => isSystemDark.value = matches);
const chosen = storedSignal<Theme | null>("theme", null);

export const theme: ReadonlySignal<Theme> = computed(() =>
  chosen.value ?? (isSystemDark.value ? "dark" : "light")
);
effect(() => void (document.documentElement.dataset.theme = theme.value));

export function switchTheme(): void {
  chosen.value = theme.value === "dark" ? "light" : "dark";
}

export function ThemeButton(): VNode {
  return (
    <IconButton
      icon="theme"
      label={theme.value === "dark" ? "Light theme" : "Dark theme"}
      onClick={switchTheme}
    />
  );
}
