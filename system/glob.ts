export function isGlob(text: string): boolean {
  return /[*?]/.test(text);
}

/** Matches whole names. `*` stands for any text, and `?` for one character. */
export function globPattern(glob: string): RegExp {
  const source = glob.replace(
    /\*+|\?|[^*?]+/g,
    (part) => part[0] === "*" ? ".*" : part === "?" ? "." : RegExp.escape(part),
  );
  return new RegExp(`^${source}$`, "s");
}
