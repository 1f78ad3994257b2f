import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { oneLine } from "../../../report/text.ts";
import { essenceOf, type Part } from "./parts.ts";

/** Unlike a blob: address, this does not have the page's origin if it is opened in a tab. */
function dataUrl({ mimeType, base64, text = "" }: Part): string {
  return `data:${essenceOf(mimeType)};base64,${
    base64 ?? new TextEncoder().encode(text).toBase64()
  }`;
}

/** An image or a sound. An SVG is only ever an `img`, in which it can run and load nothing. */
export function Media({ part, kind }: { part: Part; kind: "image" | "audio" }): VNode {
  const src = useMemo(() => dataUrl(part), [part]);
  const [failed, setFailed] = useState<string>();
  const [size, setSize] = useState("");
  if (failed === src) {
    return (
      <p class="remark warning">
        The browser cannot read this {kind} as {oneLine(part.mimeType || "any type", 80)}.
      </p>
    );
  }
  if (kind === "audio") {
    return (
      <audio
        controls
        src={src}
        aria-label="Audio"
        onError={() => setFailed(src)}
      />
    );
  }
  return (
    <figure class="stack tight">
      <img
        src={src}
        alt={oneLine(part.uri || "An image from the server", 200)}
        onError={() => setFailed(src)}
        onLoad={({ currentTarget: image }) =>
          setSize(`${image.naturalWidth} × ${image.naturalHeight} pixels`)}
      />
      <figcaption class="soft">{size}</figcaption>
    </figure>
  );
}
