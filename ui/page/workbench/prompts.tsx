/** Questions that wait for the user. Each is shown with its call or turn, or else above the work area. */
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { collection } from "./mirror.ts";
import { PromptCard } from "./prompt-card.tsx";

/** The owners that are on the screen. */
const shownOwners = signal<string[]>([]);

function cards(isWanted: (owner: string) => boolean): VNode {
  const prompts = [...collection("prompts").value.values()].filter(({ owner }) => isWanted(owner));
  return <>{prompts.map((prompt) => <PromptCard key={prompt.id} prompt={prompt} />)}</>;
}

export function OwnPrompts({ owner }: { owner: string }): VNode {
  useLayoutEffect(() => {
    shownOwners.value = [...shownOwners.value, owner];
    return () =>
      void (shownOwners.value = shownOwners.value.toSpliced(shownOwners.value.indexOf(owner), 1));
  }, [owner]);
  return cards((one) => one === owner);
}

export function OtherPrompts(): VNode {
  const shown = shownOwners.value;
  return cards((owner) => !shown.includes(owner));
}
