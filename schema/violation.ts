export interface Violation {
  /** Keys joined by dots; empty for the value as a whole. */
  path: string;
  message: string;
}
