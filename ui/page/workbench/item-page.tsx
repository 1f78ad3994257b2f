/** A tool, a prompt or a resource: what it is, its form, and its result. */
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import {
  descriptionOf,
  type Entry,
  offersCompletions,
  ownNameOf,
} from "../../../client/catalog.ts";
import { Failure } from "../../../failure.ts";
import { isObject, type JsonObject } from "../../../protocol/json.ts";
import { filesOf, folderOf } from "../../../protocol/skills.ts";
import { escapeControls, oneLine, plural, withCommas } from "../../../report/text.ts";
import type { ServerView } from "../../state.ts";
import { FailureView } from "../base/failure-view.tsx";
import { Fold } from "../base/fold.tsx";
import { type Completer, SchemaForm } from "../forms/schema-form.tsx";
import { JsonTree } from "../results/json-tree.tsx";
import { request } from "./api.ts";
import { CallResult } from "./call-result.tsx";
import { KIND_NAMES } from "./catalog-pane.tsx";
import type { PageCatalog } from "./catalogs.ts";
import { Findings } from "./findings.tsx";
import { markedOwner, MODIFIER } from "./frame-state.ts";
import { callsOfItem } from "./history/call-actions.tsx";
import { formOfItem } from "./item-form.ts";
import { go, route, showItem } from "./route.ts";

const LONG_DESCRIPTION = 420;

interface ItemProps {
  server: ServerView;
  catalog: PageCatalog;
  entry: Entry;
}

function completerFor(
  { server: { id }, catalog, entry: { kind, name } }: ItemProps,
): Completer | undefined {
  if (!offersCompletions(catalog.catalog)) return undefined;
  if (kind !== "prompts" && kind !== "resourceTemplates") return undefined;
  const ref = kind === "prompts"
    ? { type: "ref/prompt" as const, name }
    : { type: "ref/resource" as const, uri: name };
  return (argument, others, signal) => request("complete", { id, ref, argument, others }, signal);
}

function Marks({ entry: { kind, item } }: { entry: Entry }): VNode {
  const hints: JsonObject = isObject(item.annotations) ? item.annotations : {};
  if (kind !== "tools") return <span class="badge">{KIND_NAMES[kind]}</span>;
  if (hints.readOnlyHint === true) return <span class="badge fine">read-only</span>;
  return hints.destructiveHint === true
    ? <span class="badge error">destructive</span>
    : <span class="badge warning">may write</span>;
}

function Description({ text }: { text: string }): VNode {
  const [isWhole, setWhole] = useState(false);
  const isLong = text.length > LONG_DESCRIPTION || text.split("\n").length > 5;
  return (
    <div>
      <p class={isLong && !isWhole ? "prose clamped" : "prose"}>{escapeControls(text)}</p>
      {isLong && (
        <button
          type="button"
          class="link"
          aria-expanded={isWhole}
          onClick={() => setWhole(!isWhole)}
        >
          {isWhole ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}

/** Each opens as a resource, and is verified when it is read. */
function SkillFiles({ server, entry: { item } }: ItemProps): VNode {
  if (item.resources === "dynamic") {
    return <p class="soft">It is generated, so it has no digests to verify.</p>;
  }
  const files = filesOf(item).map(({ uri }) => String(uri));
  return (
    <Fold title={plural(files.length, "file")}>
      {() => (
        <div class="stack tight">
          {files.map((name) => (
            <div key={name}>
              <button
                type="button"
                class="link"
                onClick={() => showItem(server.id, { kind: "resources", name })}
              >
                {oneLine(name.replace(folderOf(item), ""), 200)}
              </button>
            </div>
          ))}
        </div>
      )}
    </Fold>
  );
}

function About(props: ItemProps): VNode {
  const { catalog, entry } = props;
  const { name, item } = entry;
  const review = catalog.reviewOf(entry);
  const title = [item.title, ownNameOf(item), item.mimeType].filter((text) =>
    typeof text === "string" && text !== name
  ).join(" · ");
  const description = descriptionOf(item).trim();
  return (
    <div class="stack about">
      <div class="row wrap">
        <h2 class="name prose">{escapeControls(name)}</h2>
        <Marks entry={entry} />
        {review && (
          <span class="badge" title="What it adds to each request to a model">
            {withCommas(review.tokens)} tokens
          </span>
        )}
        {title && <span class="soft prose">{oneLine(title, 200)}</span>}
      </div>
      {description && <Description text={description} />}
      <Findings findings={review?.findings ?? []} />
      {entry.kind === "skills" && <SkillFiles {...props} />}
      <Fold title="Definition">{() => <JsonTree value={item} />}</Fold>
    </div>
  );
}

export function ItemPage(props: ItemProps): VNode {
  const { server, catalog, entry } = props;
  const { kind, name } = entry;
  const form = formOfItem(server.label, entry);
  const [failure, setFailure] = useState<Failure>();
  const [isRefused, setRefused] = useState(false);
  const calls = callsOfItem({ serverId: server.id, kind, name });
  const call = calls.find(({ id }) => id === route.value.call) ?? calls.at(-1);
  const { resources } = catalog.catalog.capabilities;
  const canFollow = kind.startsWith("resource") && isObject(resources) &&
    resources.subscribe === true;
  useEffect(() => void (call && (markedOwner.value = { id: call.id })), [call?.id]);

  async function run(options: { validate?: boolean; follow?: boolean } = {}): Promise<void> {
    const values = form.read();
    if (!values) return;
    try {
      const { violations } = await request("run", {
        serverId: server.id,
        kind,
        name,
        arguments: values,
        ...options,
      });
      form.showViolations(violations);
      setRefused(violations.length > 0);
      setFailure(undefined);
      if (violations.length === 0) go({ call: undefined }, "replace");
    } catch (error) {
      setFailure(Failure.from(error));
    }
  }

  function onKey(event: KeyboardEvent): void {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    run();
  }

  return (
    <div class="item-page">
      <div class="stack">
        <About {...props} />
        <form
          class="item stack"
          noValidate
          aria-label="Arguments"
          onSubmit={(event) => (event.preventDefault(), run())}
          onKeyDown={onKey}
        >
          {kind !== "resources" && kind !== "skills" && (
            <SchemaForm state={form} complete={completerFor(props)} />
          )}
          {failure && <FailureView failure={failure} />}
          <div class="row wrap run-bar">
            <button type="submit" class="primary">Run</button>
            {canFollow && (
              <button type="button" onClick={() => run({ follow: true })}>Subscribe</button>
            )}
            {isRefused && kind !== "resourceTemplates" && (
              <button
                type="button"
                onClick={() => run({ validate: false })}
              >
                Send anyway
              </button>
            )}
            <kbd class="roomy">{MODIFIER} Enter</kbd>
          </div>
        </form>
      </div>
      {call
        ? <CallResult key={call.id} call={call} />
        : <p class="empty result-place">The result will be shown here.</p>}
    </div>
  );
}
