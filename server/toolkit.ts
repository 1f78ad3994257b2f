import { z } from "zod";
import type { Prompt, Resource, Tool, Toolkit } from "./definition.ts";

export class ToolError extends Error {
  override readonly name = "ToolError";
}

export const toolkit: Toolkit = {
  tool: (definition) => definition as unknown as Tool,
  resource: (definition) => definition as unknown as Resource,
  prompt: (definition) => definition as unknown as Prompt,
  z,
  ToolError,
};
