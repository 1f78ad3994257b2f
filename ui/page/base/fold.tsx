import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

/** `children` runs only while it is open, since what it shows may be large. */
export function Fold(
  { title, isOpen = false, children }: {
    title: ComponentChildren;
    isOpen?: boolean;
    children(): ComponentChildren;
  },
): VNode {
  const [open, setOpen] = useState(isOpen);
  return (
    <details
      class="fold"
      open={open}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>{title}</summary>
      {open && children()}
    </details>
  );
}
