/** Turns the tokens of markdown-it into Preact nodes. No HTML text is ever made. */
import MarkdownIt, { type Env, type Token } from "markdown-it";
import { type ComponentChild, h } from "preact";
import { escapeControls, oneLine } from "../../../report/text.ts";
import { CopyButton } from "../base/copy-button.tsx";
import { isWebLink, WebLink } from "./links.tsx";

/** It is below the depth at which markdown-it leaves text out. */
const MAX_DEPTH = 60;
const ADDRESS_LENGTH = 200;

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true });
// A file name such as README.md is no link.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

function attribute(token: Token, name: string): string {
  return String(token.attrGet(name) ?? "");
}

function address(text: string): ComponentChild {
  return text && <span class="soft">{` (${oneLine(text, ADDRESS_LENGTH)})`}</span>;
}

function container(token: Token, children: ComponentChild[]): ComponentChild {
  const { tag } = token;
  if (token.hidden) return children;
  if (tag === "a") {
    const href = attribute(token, "href");
    return isWebLink(href) ? <WebLink href={href}>{children}</WebLink> : [children, address(href)];
  }
  if (tag === "table") {
    return (
      <div class="wide" tabIndex={0}>
        <table>{children}</table>
      </div>
    );
  }
  if (tag === "ol") return <ol start={Number(token.attrGet("start") ?? 1)}>{children}</ol>;
  if (tag === "th" || tag === "td") {
    return h(tag, { class: attribute(token, "style").replace("text-align:", "align-") }, children);
  }
  // The page's own headings are above those of a text.
  const level = /^h(\d)$/.exec(tag)?.[1];
  return h(level ? `h${Math.min(6, Number(level) + 2)}` : tag, null, children);
}

function leaf(token: Token, depth: number): ComponentChild {
  if (token.type === "inline") return nodesOf(token.children ?? [], depth);
  // A character reference may have given a control character.
  const text = escapeControls(token.content);
  switch (token.type) {
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "code_inline":
      return <code>{text}</code>;
    case "fence":
    case "code_block":
      return (
        <div class="code">
          <pre>{text}</pre>
          <CopyButton text={() => token.content} />
        </div>
      );
    case "image":
      return [
        <span key="label" class="badge">image</span>,
        text && ` ${text}`,
        address(attribute(token, "src")),
      ];
    default:
      return text;
  }
}

function nodesOf(tokens: Token[], depth: number): ComponentChild[] {
  const open: { token?: Token; children: ComponentChild[] }[] = [{ children: [] }];
  for (const token of tokens) {
    if (token.nesting === 1) {
      if (depth + open.push({ token, children: [] }) > MAX_DEPTH) throw new RangeError("too deep");
      continue;
    }
    const closed = token.nesting === -1 ? open.pop() : undefined;
    open.at(-1)!.children.push(
      closed ? container(closed.token!, closed.children) : leaf(token, depth + open.length),
    );
  }
  return open[0]!.children;
}

function offsetOfLine(text: string, line: number): number {
  let offset = 0;
  while (line-- > 0) offset = text.indexOf("\n", offset) + 1;
  return offset;
}

/** As in a skill's SKILL.md. Markdown would make a heading of it. */
const FRONTMATTER = /^---\r?\n([\w-]+:.*?\n)---\r?\n/s;

/** Renders a text that may grow. Blocks that have ended are parsed once, and keep their nodes. */
export class MarkdownRenderer {
  #lastText = "";
  #endedText = "";
  #endedNodes: ComponentChild[] = [];

  /** Gives nothing for a text that is nested too deep. */
  render(source: string): ComponentChild[] | undefined {
    try {
      return this.#render(escapeControls(source).replace(FRONTMATTER, "~~~~yaml\n$1~~~~\n"));
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  }

  #render(text: string): ComponentChild[] {
    if (!text.startsWith(this.#lastText)) this.#startAgain();
    this.#lastText = text;
    const rest = text.slice(this.#endedText.length);
    const env: Env = {};
    const tokens = parser.parse(rest, env);
    // The definition of a link applies to every block, so such a text is always parsed whole.
    if (env.references && this.#endedText) {
      this.#startAgain();
      return this.#render(text);
    }
    const blocks = nodesOf(tokens, 0);
    const nodes = [...this.#endedNodes, ...blocks];
    const starts = tokens.filter(({ level, nesting }) => level === 0 && nesting >= 0);
    // The last block may still turn out to belong to the one before it.
    const ended = starts.length - 2;
    if (ended > 0 && !env.references) {
      this.#endedText = text.slice(
        0,
        this.#endedText.length + offsetOfLine(rest, starts[ended]!.map![0]),
      );
      this.#endedNodes = nodes.slice(0, -2);
    }
    return nodes;
  }

  #startAgain(): void {
    this.#endedText = "";
    this.#endedNodes = [];
  }
}
