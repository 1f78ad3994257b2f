import { styleText } from "node:util";

const STYLES = [
  "blue",
  "bold",
  "cyan",
  "dim",
  "gray",
  "green",
  "magenta",
  "red",
  "underline",
  "yellow",
] as const;

export type Palette =
  & Record<typeof STYLES[number], (text: string) => string>
  & { isColorSupported: boolean };

/** What a renderer must know of the place where its text will stand. */
export interface Look {
  paint: Palette;
  width: number;
}

export function lookOf(colour: boolean, width: number): Look {
  const styles = STYLES.map((style) => [
    style,
    (text: string): string => colour ? styleText(style, text, { validateStream: false }) : text,
  ]);
  return { paint: { ...Object.fromEntries(styles), isColorSupported: colour }, width };
}
