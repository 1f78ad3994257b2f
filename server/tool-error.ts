/** An error that a tool means its caller to read. */
export class ToolError extends Error {
  override readonly name = "ToolError";
}
