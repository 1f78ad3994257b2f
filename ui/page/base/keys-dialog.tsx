import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { Dialog } from "./dialog.tsx";

export interface KeyGroup {
  title: string;
  /** The keys, with spaces between them, and what they do. */
  keys: [keys: string, action: string][];
}

const isShown = signal(false);

export function showKeys(): void {
  isShown.value = true;
}

export function KeysDialog({ groups }: { groups: KeyGroup[] }): VNode | null {
  if (!isShown.value) return null;
  return (
    <Dialog title="Keys" class="key-list" onClose={() => isShown.value = false}>
      <table tabIndex={0}>
        {groups.map(({ title, keys }) => (
          <tbody key={title}>
            {groups.length > 1 && (
              <tr>
                <th colSpan={2} scope="rowgroup">
                  <h3>{title}</h3>
                </th>
              </tr>
            )}
            {keys.map(([keys, action]) => (
              <tr key={keys}>
                <th scope="row">{keys.split(" ").map((key) => <kbd key={key}>{key}</kbd>)}</th>
                <td>{action}</td>
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </Dialog>
  );
}
