/** Chooses the work of a load run, and starts and stops it. */
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { isReadOnly, type ToolInfo } from "../../../../client/catalog.ts";
import { Failure } from "../../../../failure.ts";
import { oneLine } from "../../../../report/text.ts";
import { FailureView } from "../../base/failure-view.tsx";
import { Icon } from "../../base/icon.tsx";
import { useAsync } from "../../base/use-async.ts";
import { SchemaForm } from "../../forms/schema-form.tsx";
import { request } from "../api.ts";
import { catalogs } from "../catalogs.ts";
import { formOfItem } from "../item-form.ts";
import { collection } from "../mirror.ts";
import { attempt } from "../notices.tsx";
import { currentServer, go, route } from "../route.ts";
import { readSettings, Settings } from "./settings.tsx";

/** Without one, the work is the tool that is chosen in the catalog. */
const chosenFile = signal<string | undefined>(undefined);

export function Setup({ isRunning }: { isRunning: boolean }): VNode {
  const { failure: unlisted } = useAsync(() => request("listTests", {}), []);
  const element = useRef<HTMLFormElement>(null);
  const [failure, setFailure] = useState<Failure>();
  /** A consent holds only for the work that it was given for. */
  const [consent, setConsent] = useState({ work: "", text: "" });
  const server = currentServer.value;
  const tools =
    catalogs.value.get(server?.id ?? "")?.entries.filter(({ kind }) => kind === "tools") ?? [];
  const files = [...collection("testFiles").value.values()].filter(({ tests }) => tests.length > 0);
  const file = files.find(({ id }) => id === chosenFile.value) ?? (tools[0] ? undefined : files[0]);
  const tool = file ? undefined : tools.find(({ name }) => name === route.value.name) ?? tools[0];
  const form = server && tool && formOfItem(server.label, tool);
  const work = file ? `file ${file.id}` : `tool ${tool?.name}`;
  const allowed = consent.work === `${server?.id} ${work}` ? consent.text : "";
  const allow = (text: string): void => setConsent({ work: `${server?.id} ${work}`, text });
  const mayWrite = tool && !isReadOnly(tool.item as ToolInfo);

  function choose(value: string): void {
    const name = value.slice("tool ".length);
    chosenFile.value = value.startsWith("file ") ? name : undefined;
    if (!chosenFile.value) go({ kind: "tools", name, call: undefined }, "replace");
    setFailure(undefined);
  }

  async function start(): Promise<void> {
    const [settings, values] = [readSettings(), form ? form.read() : {}];
    if (!settings) {
      element.current!.querySelector<HTMLElement>(".settings [aria-invalid=true]")!.focus();
    }
    if (!settings || !values) return;
    if (mayWrite && !allowed) {
      throw new Failure(
        "usage",
        `${tool.name} is not marked read-only, and a load run would call it many times.`,
        {
          hint: "If the server's data may change, tick the box above.",
        },
      );
    }
    const options = { ...settings, allow: [allowed] };
    if (file) return await request("loadTests", { path: file.id, runs: file.runs, options });
    const call = { serverId: server!.id, name: tool!.name, arguments: values };
    form!.showViolations(await request("loadTool", { ...call, options }));
  }

  function onSubmit(event: Event): void {
    event.preventDefault();
    if (!isRunning) {
      start().then(() => setFailure(undefined), (error) => setFailure(Failure.from(error)));
    }
  }

  if (!file && !tool && !isRunning) {
    return (
      <div class="empty">
        <strong>Nothing to put under load</strong>
        <p>
          Connect a server that has a tool, or put a <code>*.mcp.yaml</code>{" "}
          file in the working folder.
        </p>
        {unlisted && <FailureView failure={unlisted} />}
      </div>
    );
  }
  return (
    <form ref={element} class="stack" noValidate aria-label="Load run" onSubmit={onSubmit}>
      <label>
        <span>Tool or test file</span>
        <select value={work} onChange={({ currentTarget }) => choose(currentTarget.value)}>
          {tools.length > 0 && (
            <optgroup label={`Tools of ${oneLine(server!.label)}`}>
              {tools.map(({ name }) => (
                <option key={name} value={`tool ${name}`}>{oneLine(name, 80)}</option>
              ))}
            </optgroup>
          )}
          {files.length > 0 && (
            <optgroup label="Test files">
              {files.map(({ id }) => (
                <option key={id} value={`file ${id}`}>{oneLine(id, 80)}</option>
              ))}
            </optgroup>
          )}
        </select>
      </label>
      {form && <SchemaForm key={work} state={form} />}
      {file && (
        <p class="soft prose">
          Its tests run on <code>{file.runs.map((text) => oneLine(text)).join("\n")}</code>
        </p>
      )}
      <Settings />
      {file && (
        <label>
          <span>Tools that may write, as globs with commas between them</span>
          <input
            placeholder="none"
            value={allowed}
            onInput={({ currentTarget }) => allow(currentTarget.value)}
          />
        </label>
      )}
      {mayWrite && (
        <label class="row consent">
          <input
            type="checkbox"
            checked={allowed !== ""}
            onChange={({ currentTarget }) => allow(currentTarget.checked ? "*" : "")}
          />
          Call it many times, though it may write
        </label>
      )}
      {failure && <FailureView failure={failure} />}
      <div class="row wrap">
        <button
          type={isRunning ? "button" : "submit"}
          class={isRunning ? undefined : "primary"}
          onClick={isRunning ? () => attempt(request("stopLoad", {})) : undefined}
        >
          <Icon name={isRunning ? "stop" : "play"} />
          {isRunning ? "Stop" : "Start"}
        </button>
        <span class="soft">It opens its own sessions, and its calls are not on the timeline.</span>
      </div>
    </form>
  );
}
