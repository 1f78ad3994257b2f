export const RANDOM_LETTERS = 10;

/** A name that nothing has. It is of letters alone, which most patterns allow. */
export function madeUpName(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(RANDOM_LETTERS));
  return `mcplab${String.fromCharCode(...bytes.map((byte) => 97 + byte % 26))}`;
}
