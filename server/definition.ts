/** What a server module is written against. This file holds types alone. */
import type {
  CallToolResult,
  completable,
  McpServer,
  ResourceTemplate,
  ServerEvent,
} from "@modelcontextprotocol/server";
import type { z } from "zod";

export type Answer<Values> =
  | { action: "accept"; values: Values }
  | { action: "decline" | "cancel" };

export interface RunContext {
  /** Fires when the caller cancels or leaves, or the call's time is up. */
  readonly signal: AbortSignal;
  progress(done: number, total?: number, message?: string): Promise<void>;
  /**
   * Asks the user to fill in a form. `run` starts again from its top once the answer is there,
   * so ask before doing anything that must happen only once.
   */
  ask<Form extends z.ZodObject>(message: string, form: Form): Promise<Answer<z.output<Form>>>;
}

export interface Tool<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodType = z.ZodType,
> {
  name: string;
  title?: string;
  description: string;
  /** An argument that is not listed here is refused, unless this is a `z.looseObject`. */
  input?: Input;
  output?: Output;
  /** A tool that is not marked so counts as one that writes. */
  readOnly?: boolean;
  destructive?: boolean;
  idempotent?: boolean;
  openWorld?: boolean;
  run(
    input: z.output<Input>,
    context: RunContext,
  ): z.input<Output> | CallToolResult | Promise<z.input<Output> | CallToolResult>;
}

export interface SetupContext {
  /** Tells every client that listens, of either era, that a list or a resource has changed. */
  announce(change: ServerEvent): void;
  /** The SDK's class, so that a module with no install can register a resource template. */
  ResourceTemplate: typeof ResourceTemplate;
  /** The SDK's function, which gives a prompt's argument its completions. */
  completable: typeof completable;
}

export interface ServerDefinition {
  name: string;
  version?: string;
  instructions?: string;
  tools?: Tool[];
  /** For resources, prompts and the rest. It runs for each connection or request: keep it cheap. */
  setup?(server: McpServer, context: SetupContext): void;
}

export interface Toolkit {
  tool<Input extends z.ZodObject, Output extends z.ZodType>(definition: Tool<Input, Output>): Tool;
  z: typeof z;
  /** Its message reaches the caller. That of any other error goes to the log alone. */
  ToolError: new (message: string) => Error;
}

/** The default export of a server module. */
export type ServerModule = (toolkit: Toolkit) => ServerDefinition | Promise<ServerDefinition>;

/** A definition with the name that it was loaded by. */
export interface Member {
  source: string;
  definition: ServerDefinition;
}
