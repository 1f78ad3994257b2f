/** What the reports of `check` and `diff` share: one entry for a fact, and a limit on length. */
const LONGEST_REPORT = 60;

/** The items that say the same, as one entry each. The most widespread comes first. */
export function entriesOf<Item>(items: Item[], factOf: (item: Item) => string): Item[][] {
  return [...Map.groupBy(items, factOf).values()].sort((a, b) => b.length - a.length);
}

/** The counts of entries, and of their places where those are more. */
export function totals(counts: string[], entries: unknown[][], flag: string): string {
  const places = entries.flat().length;
  return counts.join(", ") +
    (places > entries.length ? `, in ${places} places. ${flag} lists them all.` : "");
}

/**
 * Renders with ever lower `limits` until the report is short enough. The mildest severity, which is
 * the last, gives way first.
 */
export function shortened<Severity extends string>(
  severities: readonly Severity[],
  limits: number[],
  render: (limitOf: (severity: Severity) => number) => string,
): string {
  const lowered = new Map<Severity, number>();
  let report = "";
  for (const severity of severities.toReversed()) {
    for (const limit of limits) {
      lowered.set(severity, limit);
      report = render((one) => lowered.get(one) ?? limits[0]!);
      if (report.split("\n").length <= LONGEST_REPORT) return report;
    }
  }
  return report;
}
