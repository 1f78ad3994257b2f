import type { VNode } from "preact";
import { Dialog } from "../base/dialog.tsx";

export function AddServer({ onClose }: { onClose(): void }): VNode {
  return <Dialog title="Add a server" onClose={onClose}>This is not built yet.</Dialog>;
}
