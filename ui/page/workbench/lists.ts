/** What the lists of the workbench have in common. */

/** Whether a text has every word of `query`, in any order and case. */
export function matcherOf(query: string): (text: string) => boolean {
  const words = query.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  Home: -Infinity,
  End: Infinity,
};

/** The row to which `key` moves. It is NaN for a key that does not move. */
export function rowAfter(key: string, row: number, count: number): number {
  return Math.max(0, Math.min(count - 1, row + (STEPS[key] ?? NaN)));
}
