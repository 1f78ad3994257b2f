/** What Tab offers in the shell. */
import type { Command } from "@commander-js/extra-typings";
import { completeArgument } from "../../app/calls/completions.ts";
import { choicesOf, KINDS_OF, parametersFor, shapeAt } from "../../app/shell/parameters.ts";
import { escapeWord, splitWords } from "../../app/shell/words.ts";
import { entriesOf } from "../../client/catalog.ts";
import type { RequestOptions } from "../../client/operation.ts";
import type { Session } from "../../client/session.ts";
import { escapeControls } from "../../report/text.ts";
import { valueText } from "../arguments.ts";
import type { Completions } from "../line-reader.ts";

/** The editor takes no key while it waits. */
const WAIT: RequestOptions = { timeoutMs: 3000 };

interface Offer {
  /** What the candidates follow in the word, as `key=` does. It is not listed again. */
  lead?: string;
  candidates: string[];
}

async function itemNames(session: Session, command: string): Promise<string[]> {
  const lists = (KINDS_OF.get(command) ?? []).map(async (kind) =>
    entriesOf({ [kind]: await session.list(kind, WAIT) })
  );
  return (await Promise.all(lists)).flat().map(({ name }) => name);
}

async function argumentOffer(
  session: Session,
  command: string,
  [name = "", ...earlier]: string[],
  word: string,
): Promise<Offer> {
  const { schema = {}, ref } = await parametersFor(session, command, name, WAIT) ?? {};
  const pairOf = (text: string): string[] => /^([^=]+?):?=(.*)$/s.exec(text)?.slice(1) ?? [];
  const given = Object.fromEntries(earlier.map(pairOf).filter((pair) => pair.length > 0));
  const [key, value = ""] = pairOf(word);
  if (key !== undefined) {
    const suggested = ref &&
      await completeArgument(session, { ref, argument: { name: key, value }, others: given }, WAIT);
    return {
      lead: word.slice(0, word.length - value.length),
      candidates: [...choicesOf(shapeAt(schema, key), schema), ...suggested ?? []].map(valueText),
    };
  }
  const parent = word.slice(0, word.lastIndexOf(".") + 1);
  const candidates = [...shapeAt(schema, parent).properties.keys()].flatMap((child) => {
    const { properties, items } = shapeAt(schema, parent + child);
    if (Object.hasOwn(given, parent + child) && !items) return [];
    const hasFields = shapeAt(schema, `${parent}${child}[0]`).properties.size > 0;
    return [parent + child + (properties.size > 0 ? "." : items && hasFields ? "[0]." : "=")];
  });
  return { candidates };
}

async function offerFor(
  commands: readonly Command[],
  session: Session | undefined,
  [name, ...words]: string[],
  word: string,
): Promise<Offer> {
  if (name === undefined || name === "help") {
    return { candidates: commands.map((command) => command.name()) };
  }
  const command = commands.find((one) => one.name() === name);
  const options = command?.options.filter(({ hidden }) => !hidden) ?? [];
  const flagBefore = (index: number): typeof options[number] | undefined =>
    options.find(({ long, required }) => required && long === words[index - 1]);
  const flag = flagBefore(words.length);
  if (flag) return { candidates: flag.argChoices ?? [] };
  if (word.startsWith("-")) return { candidates: options.flatMap(({ long }) => long ?? []) };
  const operands = words.filter((one, index) => !one.startsWith("-") && !flagBefore(index));
  const choices = command?.registeredArguments[operands.length]?.argChoices;
  if (choices || !session) return { candidates: choices ?? [] };
  if (operands.length > 0) return await argumentOffer(session, name, operands, word);
  return { candidates: await itemNames(session, name) };
}

/** A server that is down or slow completes nothing. The next command shows why. */
export async function completeLine(
  commands: readonly Command[],
  session: Session | undefined,
  line: string,
): Promise<Completions> {
  const { words, lastStart = line.length } = splitWords(line);
  const word = lastStart < line.length ? words.pop()! : "";
  const { lead = "", candidates } = await offerFor(commands, session, words, word)
    .catch((): Offer => ({ candidates: [] }));
  const raw = line.slice(lastStart);
  const shownLead = raw.startsWith(lead) ? lead : "";
  // The server chose these texts. None may become a flag, or a key that the terminal obeys.
  const texts = [...new Set(candidates)].map((text) => lead + text)
    .filter((text) => text.startsWith(word) && text.startsWith("-") === word.startsWith("-"))
    .filter((text) => !/[\t\n]/.test(text) && escapeControls(text) === text)
    .map((text) => escapeWord(text.slice(shownLead.length)));
  const isWhole = texts.length === 1 && !(lead ? /\/$/ : /[=.]$/).test(texts[0]!);
  return { texts: isWhole ? [`${texts[0]} `] : texts, typed: raw.slice(shownLead.length) };
}
