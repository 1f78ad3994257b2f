/** One part of a result in one of its views, and what can be done with it. */
import type { VNode } from "preact";
import { decodedSize } from "../../../client/content.ts";
import { asText, type JsonObject } from "../../../protocol/json.ts";
import { byteSize, escapeControls, oneLine } from "../../../report/text.ts";
import { CopyButton } from "../base/copy-button.tsx";
import { download } from "../base/download.ts";
import { IconButton } from "../base/icon.tsx";
import { indentedJson } from "./json-text.ts";
import { JsonTree } from "./json-tree.tsx";
import { isWebLink, WebLink } from "./links.tsx";
import { Markdown } from "./markdown.tsx";
import { Media } from "./media.tsx";
import { bytesOf, essenceOf, type Part, type View } from "./parts.ts";
import { PlainText } from "./plain-text.tsx";
import { RecordTable } from "./record-table.tsx";

export const VIEW_NAMES: Record<View, string> = {
  table: "Table",
  json: "JSON",
  markdown: "Markdown",
  text: "Text",
  image: "Image",
  audio: "Audio",
  file: "File",
  link: "Link",
};

/** The subtypes that are not their own file extension. */
const EXTENSIONS = new Map([["plain", "txt"], ["markdown", "md"], ["mpeg", "mp3"], [
  "svg+xml",
  "svg",
], ["javascript", "js"]]);

function fileNameOf({ uri = "", mimeType, views, text }: Part): string {
  const own = /\/([\w-][\w.-]{0,100}\.\w{1,8})$/.exec(uri.slice(-200))?.[1];
  const subtype = essenceOf(mimeType).replace(/^.*\/(?:x-)?/, "");
  const usual = views.includes("json")
    ? "json"
    : views[0] === "markdown"
    ? "md"
    : text === undefined
    ? "bin"
    : "txt";
  return own ??
    `result.${EXTENSIONS.get(subtype) ?? (/^\w{2,4}$/.test(subtype) ? subtype : usual)}`;
}

export function PartActions({ part }: { part: Part }): VNode {
  const { base64, views: [best] } = part;
  const text = (): string => best === "link" ? part.uri! : part.text ?? indentedJson(part.json);
  const save = (): void =>
    download(fileNameOf(part), base64 === undefined ? text() : new Blob([bytesOf(base64)!]));
  return (
    <span class="row part-actions">
      {(base64 === undefined || part.text !== undefined) && <CopyButton text={text} />}
      {best !== "link" && <IconButton isSmall icon="download" label="Download" onClick={save} />}
    </span>
  );
}

/** Its address, its MIME type and its size, as far as it has them. */
export function factsOf({ uri, mimeType, base64, views }: Part): string {
  const facts = [
    views[0] !== "link" && uri,
    mimeType,
    base64 !== undefined && byteSize(decodedSize(base64)),
  ];
  return facts.flatMap((fact) => fact ? oneLine(fact, 200) : []).join(" · ");
}

type OnRead = (uri: string) => void;

function ResourceLink({ link, onRead }: { link: JsonObject; onRead?: OnRead }): VNode {
  const uri = asText(link.uri);
  const name = oneLine(asText(link.title ?? link.name), 200);
  const shown = oneLine(uri, 2000);
  return (
    <div class="box row">
      <div class="grow">
        {name && <strong class="prose">{name}</strong>}
        {typeof link.size === "number" && <span class="soft">{` ${byteSize(link.size)}`}</span>}
        <p class="mono prose">{isWebLink(uri) ? <WebLink href={uri}>{shown}</WebLink> : shown}</p>
        {link.description !== undefined && (
          <p class="soft prose">{oneLine(asText(link.description), 2000)}</p>
        )}
      </div>
      {onRead && (
        <button
          type="button"
          class="small"
          aria-label={`Read ${name || shown}`}
          onClick={() => onRead(uri)}
        >
          Read
        </button>
      )}
    </div>
  );
}

function Content({ part, view, onRead }: PartProps): VNode {
  const { text = "" } = part;
  switch (view) {
    case "table":
      return <RecordTable records={part.records!} />;
    case "json":
      return <JsonTree value={part.json} />;
    case "markdown":
      return (
        <div class="box scrolled" tabIndex={0}>
          <Markdown text={text} />
        </div>
      );
    case "text":
      if (!text.trim()) {
        return (
          <p class="box soft">{text ? "The text is only white space." : "The text is empty."}</p>
        );
      }
      return (
        <div class="box scrolled mono" tabIndex={0}>
          <PlainText text={text} />
        </div>
      );
    case "image":
    case "audio":
      return <Media part={part} kind={view} />;
    case "file":
      return <p class="box soft">This is binary data. Download it to open it.</p>;
    case "link":
      return <ResourceLink link={part.json as JsonObject} onRead={onRead} />;
  }
}

interface PartProps {
  part: Part;
  view: View;
  onRead?: OnRead;
}

export function PartView(props: PartProps): VNode {
  const { problem } = props.part;
  return (
    <>
      {problem && <p class="remark warning">{escapeControls(problem.slice(0, 400))}</p>}
      <Content key={props.view} {...props} />
    </>
  );
}
