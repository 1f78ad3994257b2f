import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { escapeControls } from "../../../report/text.ts";

const PIECE_LENGTH = 8000;
const USUAL_LINE_LENGTH = 80;

/** Marks the first match of `pattern`. */
export function Marked({ text, pattern }: { text: string; pattern?: RegExp }): VNode {
  const match = pattern?.exec(text);
  if (!match) return <>{text}</>;
  const end = match.index + match[0].length;
  return (
    <>
      {text.slice(0, match.index)}
      <mark>{match[0]}</mark>
      {text.slice(end)}
    </>
  );
}

/** A piece ends after a line or else a word, and never within a character. */
export function piecesOf(text: string): string[] {
  const pieces = [];
  for (let start = 0; start < text.length;) {
    let piece = text.slice(start, start + PIECE_LENGTH);
    if (start + PIECE_LENGTH < text.length) {
      const end = piece.lastIndexOf("\n") + 1 || piece.lastIndexOf(" ") + 1;
      piece = end ? piece.slice(0, end) : piece.replace(/[\ud800-\udbff]$/, "");
    }
    pieces.push(piece);
    start += piece.length;
  }
  return pieces;
}

function linesIn(piece: string): number {
  return Math.max(piece.split("\n").length, Math.ceil(piece.length / USUAL_LINE_LENGTH));
}

/**
 * Text with its line breaks. All of it is in the page, so the browser can search it. It is in
 * pieces, so the browser lays out only those that can be seen.
 */
export function PlainText({ text, pattern }: { text: string; pattern?: RegExp }): VNode {
  const pieces = useMemo(() => piecesOf(escapeControls(text)), [text]);
  const marked = pattern ? pieces.findIndex((piece) => pattern.test(piece)) : -1;
  return useMemo(() => (
    <div class="plain-text prose">
      {pieces.map((piece, index) =>
        pieces.length === 1 || index === marked
          ? (
            <div key={index}>
              <Marked text={piece} pattern={pattern} />
            </div>
          )
          : (
            <div
              key={index}
              class="piece"
              style={{ containIntrinsicBlockSize: `auto ${linesIn(piece)}lh` }}
            >
              {piece}
            </div>
          )
      )}
    </div>
  ), [pieces, marked >= 0 && pattern]);
}
