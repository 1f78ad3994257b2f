import type { VNode } from "preact";
import { escapeControls } from "../../../report/text.ts";
import { CopyButton } from "../base/copy-button.tsx";
import { FailureView } from "../base/failure-view.tsx";
import { storedSignal } from "../base/stored.ts";
import { useAsync } from "../base/use-async.ts";
import { request } from "./api.ts";

const host = storedSignal("host", "claude-desktop");

/** What `mcplab config` prints for an open server. */
export function HostEntry({ id }: { id: string }): VNode {
  const { value: hosts = [] } = useAsync(() => request("listHosts", {}), []);
  const { value, failure, isLoading } = useAsync(
    () => request("hostEntry", { id, host: host.value }),
    [
      id,
      host.value,
    ],
  );
  // The entry of the host or the server before must not be copied for this one.
  const entry = isLoading ? undefined : value;
  return (
    <div class="stack tight">
      <div class="row">
        <select
          aria-label="Host"
          value={host.value}
          onInput={({ currentTarget }) => host.value = currentTarget.value}
        >
          {hosts.map(({ id, name }) => <option key={id} value={id}>{name}</option>)}
        </select>
        {entry && <CopyButton text={() => entry.text} />}
      </div>
      {failure && <FailureView failure={failure} />}
      {entry && (
        <>
          <pre class="box">{escapeControls(entry.text)}</pre>
          <p class="soft prose">Add this to {entry.files.join(" or ")}.</p>
          {Object.entries(entry.variables).map(([name, place]) => (
            <p key={name} class="soft prose">
              {escapeControls(`${name} stands for the secret in ${place}.`)}
            </p>
          ))}
          {entry.warnings.map((text) => (
            <p key={text} class="remark warning prose">{escapeControls(text)}</p>
          ))}
        </>
      )}
    </div>
  );
}
