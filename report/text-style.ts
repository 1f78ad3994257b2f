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
export interface TextStyle {
  paint: Palette;
  width: number;
}

export function textStyle(colour: boolean, width: number): TextStyle {
  const styles = STYLES.map((name) => [
    name,
    (text: string): string => colour ? styleText(name, text, { validateStream: false }) : text,
  ]);
  return { paint: { ...Object.fromEntries(styles), isColorSupported: colour }, width };
}
