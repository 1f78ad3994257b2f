import { z } from "zod";
import type { Prompt, Resource, Tool, Toolkit } from "./definition.ts";
import { ToolError } from "./tool-error.ts";

export const toolkit: Toolkit = {
  tool: (definition) => definition as unknown as Tool,
  resource: (definition) => definition as unknown as Resource,
  prompt: (definition) => definition as unknown as Prompt,
  z,
  ToolError,
};
