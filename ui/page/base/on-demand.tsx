import { signal } from "@preact/signals";
import type { FunctionComponent, VNode } from "preact";
import { Dialog } from "./dialog.tsx";
import { FailureView } from "./failure-view.tsx";

const FAILURE = {
  message: "This part of the page could not be loaded.",
  hint: "If mcplab is still running, reload the page.",
};

/** A component whose code is fetched when it is first shown. One that has `onClose` is a dialog. */
export function onDemand<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
): (props: Props) => VNode | null {
  const loaded = signal<FunctionComponent<Props> | "failed" | undefined>(undefined);
  let loading: Promise<unknown> | undefined;
  return (props) => {
    loading ??= load().then((component) => loaded.value = component, () => loaded.value = "failed");
    const Loaded = loaded.value;
    if (Loaded !== "failed") return Loaded ? <Loaded {...props} /> : null;
    const { onClose } = props as { onClose?(): void };
    const failure = <FailureView failure={FAILURE} />;
    return onClose
      ? <Dialog title="Not loaded" onClose={onClose}>{failure}</Dialog>
      : <div class="padded">{failure}</div>;
  };
}
