/** Sets aside the changes that are intended. */
import { globPattern } from "../../system/glob.ts";
import type { Change } from "./change.ts";

/** A change is named by its subject or by its item, each with or without the item's noun. */
function namesOf({ subject, item }: Change): string[] {
  if (!item) return [subject];
  return [subject, subject.slice(item.noun.length + 1), `${item.noun} ${item.name}`, item.name];
}

export function withoutIgnored(
  all: Change[],
  globs: readonly string[],
): { changes: Change[]; ignored: Change[]; unusedIgnores: string[] } {
  const patterns = globs.map((glob) => ({ glob, shape: globPattern(glob.trim()) }));
  const unused = new Set(globs);
  const { changes = [], ignored = [] } = Object.groupBy(all, (change) => {
    const matching = patterns.filter(({ shape }) => namesOf(change).some((one) => shape.test(one)));
    for (const { glob } of matching) unused.delete(glob);
    return matching.length > 0 ? "ignored" : "changes";
  });
  return { changes, ignored, unusedIgnores: [...unused] };
}
