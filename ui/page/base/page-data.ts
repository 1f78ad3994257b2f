/** The lines of JSON that a self-contained page holds under `name`. They can be read once. */
export function linesIn(name: string): string[] {
  return [...document.querySelectorAll(`script[data-${name}]`)].flatMap((block) => {
    const text = block.textContent ?? "";
    block.remove();
    const plain = text.includes("\\u003c")
      ? text.replace(/\\\\|\\u003c/g, (escape) => escape.length > 2 ? "<" : escape)
      : text;
    return plain.split("\n");
  });
}
