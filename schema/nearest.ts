const MAX_COMPARED = 200;

/** How many insertions, deletions, changes and swaps turn `a` into `b`. */
export function editDistance(a: string, b: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] && i > 1 && j > 1;
      row[j] = Math.min(
        previous[j]! + 1,
        row[j - 1]! + 1,
        previous[j - 1]! + (a[i - 1] === b[j - 1] ? 0 : 1),
        swapped ? older[j - 2]! + 1 : Infinity,
      );
    }
    [older, previous] = [previous, row];
  }
  return previous[b.length]!;
}

/** The name that `typed` is probably a misspelling of. */
export function suggestion(typed: string, names: Iterable<string>): string | undefined {
  const plain = (name: string): string =>
    name.slice(0, MAX_COMPARED).toLowerCase().replace(/[-_ .]/g, "");
  const wanted = plain(typed);
  let best: string | undefined;
  let least = Math.max(2, Math.floor(wanted.length / 3) + 1);
  let containing: string | undefined;
  for (const name of names) {
    const distance = editDistance(wanted, plain(name));
    if (distance < least) [best, least] = [name, distance];
    if (wanted.length >= 3 && plain(name).includes(wanted)) containing ??= name;
  }
  return best ?? containing;
}

/** A sentence to add to a message, with its leading space, or nothing. */
export function didYouMean(typed: string, names: Iterable<string>): string {
  const guess = suggestion(typed, names);
  return guess ? ` Did you mean ${guess}?` : "";
}
