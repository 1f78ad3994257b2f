/** Types for the editor of someone who writes a server module. Nothing here runs. */
export type {
  Answer,
  App,
  Prompt,
  Resource,
  RunContext,
  ServerDefinition,
  ServerModule,
  SetupContext,
  Tool,
  Toolkit,
} from "./server/definition.ts";
