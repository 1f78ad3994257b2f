import { loadPatternEngine } from "../schema/pattern.ts";
import type { Secrets } from "../trace/secrets.ts";
import { baselineFaults } from "../verify/diff/baseline.ts";
import { diffCatalogs, type DiffResult } from "../verify/diff/diff.ts";
import { withoutIgnored } from "../verify/diff/ignore.ts";
import type { Snapshot } from "../verify/diff/snapshot.ts";

/** `ignore` holds globs of the subjects whose changes are intended. */
export async function compareSnapshots(
  old: Snapshot,
  now: Snapshot,
  { secrets, ignore = [] }: { secrets: Secrets; ignore?: readonly string[] },
): Promise<DiffResult> {
  await loadPatternEngine([old, now]);
  const result = withoutIgnored(secrets.redactValue(diffCatalogs(old, now)), ignore);
  const faults = await baselineFaults(old, result.changes);
  return { ...result, baselineFaults: secrets.redactValue(faults) };
}
