/** What a server module is written against. This file holds types alone. */
import type {
  CallToolResult,
  completable,
  GetPromptResult,
  McpServer,
  PromptMessage,
  ResourceTemplate,
  ServerEvent,
} from "@modelcontextprotocol/server";
import type { z } from "zod";
import type { APP_PERMISSIONS, Audience, DOMAIN_LISTS } from "../protocol/apps.ts";

export type Answer<Values> =
  | { action: "accept"; values: Values }
  | { action: "decline" | "cancel" };

export interface RunContext {
  /** Fires when the caller cancels or leaves, or the call's time is up. */
  readonly signal: AbortSignal;
  progress(done: number, total?: number, message?: string): Promise<void>;
  /**
   * Asks the user to fill in a form. `run` starts again from its top once the answer is there,
   * so ask before doing anything that must happen only once. In a task, `run` just waits.
   */
  ask<Form extends z.ZodObject>(message: string, form: Form): Promise<Answer<z.output<Form>>>;
}

/** An MCP App: a page that a host shows with the results of a tool. Give `html` or `file`. */
export interface App {
  html?: string;
  /** Relative to the module. It is read at each request. */
  file?: string;
  /** By default `ui://TOOL/app.html`. */
  uri?: string;
  /** The origins that the page may use. A host blocks all others. */
  csp?: { [List in typeof DOMAIN_LISTS[number]]?: string[] } & { wasmUnsafeEval?: boolean };
  permissions?: { [Name in typeof APP_PERMISSIONS[number]]?: Record<string, never> };
  domain?: string;
  prefersBorder?: boolean;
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
  /** True runs it as a task for the clients that take tasks. "required" refuses the others. */
  task?: boolean | "required";
  /** Gives the input of `run` before the task is started, as by asking for what is missing. */
  beforeTask?(
    input: z.output<Input>,
    context: RunContext,
  ): z.output<Input> | Promise<z.output<Input>>;
  app?: App;
  /** Who may call it. By default both the model and this server's apps. */
  visibility?: Audience[];
  run(
    input: z.output<Input>,
    context: RunContext,
  ): z.input<Output> | CallToolResult | Promise<z.input<Output> | CallToolResult>;
}

/** By argument: the values to choose from, or a function that gives those for what has been typed. */
export type Completions = Record<
  string,
  | readonly string[]
  | ((
    typed: string,
    others: Record<string, string>,
  ) => Iterable<string> | Promise<Iterable<string>>)
>;

export interface Resource<Input extends z.ZodObject = z.ZodObject> {
  /** A URI, or a template such as `notes://note/{title}`. */
  uri: string;
  name?: string;
  title?: string;
  description?: string;
  mimeType?: string;
  /** The types of a template's variables. One that is not listed here is a string. */
  input?: Input;
  complete?: Completions;
  _meta?: Record<string, unknown>;
  /** Gives text, bytes or a JSON value. Nothing means that there is no such resource. */
  read(input: z.output<Input>, context: RunContext): unknown;
}

/** A string is a message of the user. */
type Message = string | PromptMessage | { role: PromptMessage["role"]; content: string };
type Messages = Message | Message[] | GetPromptResult;

export interface Prompt<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  title?: string;
  description?: string;
  input?: Input;
  complete?: Completions;
  get(input: z.output<Input>, context: RunContext): Messages | Promise<Messages>;
}

export interface SetupContext {
  /** Tells every client that listens, of either era, that a list or a resource has changed. */
  announce(change: ServerEvent): void;
  /** The SDK's class, so that a module with no install can register a resource template. */
  ResourceTemplate: typeof ResourceTemplate;
  /** The SDK's function, which gives a prompt's argument its completions. */
  completable: typeof completable;
}

/** A folder of skills, or their files by path, such as `review/SKILL.md`. */
export type SkillSource = string | Record<string, string>;

export interface ServerDefinition {
  name: string;
  version?: string;
  instructions?: string;
  tools?: Tool[];
  /** Lets a 2025-era HTTP client resume a stream that was cut. Each session keeps 100 events. */
  resumable?: boolean;
  resources?: Resource[];
  prompts?: Prompt[];
  /** A folder is relative to the module. */
  skills?: SkillSource;
  /** For all else that the SDK offers. It runs for each connection or request: keep it cheap. */
  setup?(server: McpServer, context: SetupContext): void;
}

export interface Toolkit {
  tool<Input extends z.ZodObject, Output extends z.ZodType>(definition: Tool<Input, Output>): Tool;
  resource<Input extends z.ZodObject = z.ZodObject<Record<string, z.ZodString>>>(
    definition: Resource<Input>,
  ): Resource;
  prompt<Input extends z.ZodObject>(definition: Prompt<Input>): Prompt;
  z: typeof z;
  /** Its message reaches the caller. That of any other error goes to the log alone. */
  ToolError: new (message: string) => Error;
}

/** The default export of a server module. */
export type ServerModule = (toolkit: Toolkit) => ServerDefinition | Promise<ServerDefinition>;

/** A definition with the name that it was loaded by. */
export interface LoadedSource {
  source: string;
  definition: ServerDefinition;
}
