/** JUnit XML, in the dialect that GitHub actions, GitLab and Jenkins read. */
import { escapeControls } from "./text.ts";

export interface JunitCase {
  name: string;
  file?: string;
  line?: number;
  ms?: number;
  failure?: { message: string; detail: string };
  /** True, or the reason. */
  skipped?: boolean | string;
  output?: string;
}

export interface JunitSuite {
  name: string;
  cases: JunitCase[];
}

type Attributes = Record<string, string | number | undefined>;

const reference = (character: string): string => `&#${character.charCodeAt(0)};`;

/** XML has no way to write control characters, half a surrogate pair, U+FFFE or U+FFFF. */
function escaped(text: string): string {
  return escapeControls(text).toWellFormed().replace(/[\ufffe\uffff]/g, "\ufffd")
    .replace(/[&<>"]/g, reference);
}

function element(tag: string, attributes: Attributes, content: string = ""): string {
  const pairs = Object.entries(attributes).filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}="${escaped(String(value)).replace(/[\t\n]/g, reference)}"`);
  return `<${tag}${pairs.join("")}${content === "" ? "/>" : `>${content}</${tag}>`}`;
}

function lines(elements: string[]): string {
  return elements.length === 0 ? "" : `\n${elements.join("\n")}\n`;
}

const seconds = (ms: number = 0): string => (ms / 1000).toFixed(3);

function totals(cases: JunitCase[]): Attributes {
  return {
    tests: cases.length,
    failures: cases.filter(({ failure }) => failure).length,
    errors: 0,
    skipped: cases.filter(({ skipped }) => skipped).length,
    time: seconds(cases.reduce((sum, { ms = 0 }) => sum + ms, 0)),
  };
}

function renderCase(classname: string, testCase: JunitCase): string {
  const { name, file, line, ms, failure, skipped, output } = testCase;
  const parts = [
    failure && element("failure", { message: failure.message }, escaped(failure.detail)),
    skipped && element("skipped", { message: skipped === true ? undefined : skipped }),
    output && element("system-out", {}, escaped(output)),
  ].filter((part): part is string => Boolean(part));
  return element("testcase", { name, classname, file, line, time: seconds(ms) }, lines(parts));
}

/** GitLab keeps one case for each pair of names, so a repeated name gets a number. */
function withDistinctNames(suites: JunitSuite[]): JunitSuite[] {
  const idOf = (suite: string, name: string): string => `${escaped(suite)}\0${escaped(name)}`;
  const taken = new Set(suites.flatMap(({ name, cases }) => cases.map((c) => idOf(name, c.name))));
  const numbers = new Map<string, number>();
  const distinct = (suite: string, name: string): string => {
    let number = (numbers.get(idOf(suite, name)) ?? 0) + 1;
    while (number > 1 && taken.has(idOf(suite, `${name} (${number})`))) number++;
    numbers.set(idOf(suite, name), number);
    return number === 1 ? name : `${name} (${number})`;
  };
  return suites.map(({ name, cases }) => ({
    name,
    cases: cases.map((one) => ({ ...one, name: distinct(name, one.name) })),
  }));
}

export function renderJunit(suites: JunitSuite[]): string {
  const rendered = withDistinctNames(suites).map(({ name, cases }) =>
    element("testsuite", { name, ...totals(cases) }, lines(cases.map((c) => renderCase(name, c))))
  );
  const all = totals(suites.flatMap(({ cases }) => cases));
  const root = element("testsuites", { name: "mcplab", ...all }, lines(rendered));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`;
}
