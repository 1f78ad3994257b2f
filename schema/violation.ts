export interface Violation {
  /** Keys joined by dots; empty for the value as a whole. */
  path: string;
  message: string;
}

/** Is told each part of a schema that a value reached and that could not be checked. */
export type OnSkipped = (what: string) => void;
