/** It stays open until the server has connected, so that a mistake can be mended where it was typed. */
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Failure } from "../../../../failure.ts";
import { escapeControls, oneLine } from "../../../../report/text.ts";
import type { Offer } from "../../../server/server-choices.ts";
import { Dialog } from "../../base/dialog.tsx";
import { FailureView } from "../../base/failure-view.tsx";
import { useAsync } from "../../base/use-async.ts";
import { request } from "../api.ts";
import { collection } from "../mirror.ts";
import { OwnPrompts } from "../prompts.tsx";
import { pane, showServer } from "../route.ts";
import { ServerStatus } from "../server-status.tsx";
import { Offers } from "./offers.tsx";
import { Options } from "./options.tsx";
import { bound, kindOf, type Typed, typed } from "./typed.ts";

const EMPTY = typed.peek();

function connectTyped(
  { line, headers, env, cwd, protocol: chosen, oauthLenient, ...client }: Typed,
): Promise<string> {
  const protocol = chosen as "modern" | "legacy" || undefined;
  if (kindOf(line) === "command") return request("connectTyped", { line, env, cwd, protocol });
  const given = Object.entries(client).map(([name, value]) => [name, value.trim()]).filter((
    [, value],
  ) => value);
  return request("connectTyped", {
    line,
    headers,
    protocol,
    oauth: { ...Object.fromEntries(given), oauthLenient: oauthLenient ? true : undefined },
  });
}

export function AddServer({ onClose }: { onClose(): void }): VNode {
  const known = useAsync(() => request("listOffers", {}), []);
  const [pasted, setPasted] = useState<Offer[]>();
  const [failure, setFailure] = useState<Failure>();
  const [tried, setTried] = useState<string>();
  const server = collection("servers").value.get(tried ?? "");
  const kind = kindOf(typed.value.line);
  const fail = (error: unknown): void => setFailure(Failure.from(error));

  useEffect(() => {
    if (server?.state !== "open") return;
    if (!pasted) typed.value = EMPTY;
    showServer(server.id);
    pane.value = "catalog";
    onClose();
  }, [server?.state]);

  async function connect(start: () => Promise<string>): Promise<void> {
    setFailure(undefined);
    if (server) await request("disconnect", { id: server.id });
    setTried(await start());
  }

  function submit(event: Event): void {
    event.preventDefault();
    setFailure(undefined);
    setPasted(undefined);
    (kind === "config"
      ? request("readPasted", { text: typed.value.line }).then(setPasted)
      : connect(() => connectTyped(typed.value))).catch(fail);
  }

  const choose = (key: string): void =>
    void connect(() => request("connectOffer", { key })).catch(fail);
  const problem = failure ?? known.failure;
  return (
    <Dialog
      title="Add a server"
      class="add-server"
      onClose={() => (server && showServer(server.id), onClose())}
    >
      <form class="stack" onSubmit={submit}>
        <div class="row line">
          <textarea
            class="mono grow"
            rows={Math.min(10, typed.value.line.split("\n").length)}
            aria-label="A URL, a command or a pasted config"
            placeholder="A URL, a command such as python server.py, or a pasted config"
            spellcheck={false}
            {...bound("line")}
            onKeyDown={(event) =>
              event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)}
          />
          <button type="submit" class="primary">{kind === "config" ? "Read it" : "Connect"}</button>
        </div>
        {kind !== "config" && <Options isUrl={kind === "url"} />}
      </form>
      <div
        class="stack outcome"
        ref={(element) => void (server && element?.scrollIntoView({ block: "nearest" }))}
      >
        {problem && <FailureView failure={problem} />}
        <OwnPrompts owner={server?.id ?? "pasting"} />
        {server && <ServerStatus server={server} />}
        {server?.state === "starting" && (
          <p class="row soft" role="status">
            <span class="spinner" />Connecting to {oneLine(server.label, 60)}…
          </p>
        )}
      </div>
      {pasted
        ? <Offers offers={pasted} onChoose={choose} />
        : known.value && <Offers offers={known.value.offers} onChoose={choose} />}
      {!pasted &&
        known.value?.warnings.map((text) => (
          <p key={text} class="remark warning prose">{escapeControls(text)}</p>
        ))}
    </Dialog>
  );
}
