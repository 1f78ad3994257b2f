import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../../base/icon.tsx";
import { onDemand } from "../../base/on-demand.tsx";

const SaveDialog = onDemand(async () => (await import("./save-dialog.tsx")).SaveDialog);

/**
 * `owners` are calls, which become the steps of one test in the order in which they were made, or
 * the turns of a chat. A turn that follows others needs those too.
 */
export function SaveAsTest({ owners }: { owners: string[] }): VNode {
  // The dialog keeps to what was chosen when it opened.
  const [chosen, setChosen] = useState<string[]>();
  return (
    <>
      <button type="button" class="quiet small" onClick={() => setChosen(owners)}>
        <Icon name="test" />Save as a test
      </button>
      {chosen && <SaveDialog owners={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}
