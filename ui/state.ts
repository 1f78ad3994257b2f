/** What the process holds and every open page mirrors. Large values are fetched, and are not here. */
import type { SamplingQuestion, TrustQuestion } from "../app/interaction.ts";
import type { Listings } from "../client/catalog.ts";
import type { Input } from "../client/config/variables.ts";
import type { Elicitation } from "../client/handlers.ts";
import type { FailureData } from "../failure.ts";
import type { JsonObject } from "../protocol/json.ts";
import type { ExampleQuestion } from "../server/examples/questions.ts";
import type { SignInStep } from "../trace/event.ts";
import type { Change } from "../verify/diff/change.ts";
import type { LoadProgress, LoadReport } from "../verify/load/result.ts";
import type { ChatView, TurnPart, TurnView } from "./chat-state.ts";

export interface ServerView {
  id: string;
  label: string;
  /** Its URL, its command or its name. */
  address: string;
  state: "starting" | "open" | "dead";
  failure?: FailureData;
  /** Grows whenever its catalog has been read. It is 0 before the first time. */
  catalogVersion: number;
  /** How the catalog differs from the one before, until that is dismissed. */
  changes?: { why: "saved" | "restarted" | "announced"; list: Change[] };
  isWatched: boolean;
  canSignIn: boolean;
  signInSteps: (SignInStep & { text: string })[];
  /** The page at which the user is to sign in now. */
  signInUrl?: string;
  /** What mcplab has had to say about it, such as a fault that it worked around. */
  warnings: string[];
  /** It is the built-in lab, which opens where no target is given. */
  isLab?: boolean;
  /** Questions that it can answer, if it is built in. */
  examples?: ExampleQuestion[];
}

export interface CallView {
  id: string;
  serverId: string;
  server: string;
  kind: keyof Listings;
  name: string;
  /** The URI of the app that shows its result. */
  app?: string;
  /** Its arguments, on one short line. */
  summary: string;
  /** "error" is a result that says so, or that breaks its schema. "failed" has no result. */
  state: "running" | "done" | "error" | "failed" | "cancelled";
  startedAt: number;
  ms?: number;
  progress?: { done: number; total?: number; message?: string };
  /** The task that it runs as. */
  task?: { id: string; status: string; message?: string };
  /** For a subscription: how often the resource has been read. */
  reads?: number;
  /** Grows whenever its details change. */
  version: number;
}

export interface TestView {
  name: string;
  /** Absent until it is run, and again once it has changed. */
  state?: "waiting" | "running" | "passed" | "failed" | "skipped" | "stopped";
  ms?: number;
  /** Why it was skipped. */
  reason?: string;
  /** The run that gave its result. */
  owner?: string;
}

export interface TestFileView {
  /** Its path from the working folder. */
  id: string;
  /** What running it starts or reaches. */
  runs: string[];
  tests: TestView[];
  isRunning: boolean;
  /** Its mistakes, or why its last run could not go on. */
  failure?: FailureData;
}

export type Question =
  | { kind: "elicit"; server: string; request: Elicitation; given: JsonObject }
  | {
    kind: "approve";
    server: string;
    tool: string;
    arguments: JsonObject;
    isRepeat: boolean;
    ungrounded: string[];
    /** An app wants the call, and no model. */
    isForApp?: boolean;
  }
  | { kind: "sample" } & SamplingQuestion
  | { kind: "input"; server: string; input: Input }
  | { kind: "trust"; question: TrustQuestion };

/** `owner` is the id of the call, the turn or the server whose work waits for the answer. */
export type PromptView = Question & { id: string; owner: string };

export interface NoticeView {
  id: string;
  text: string;
  isWarning: boolean;
}

/** There is one. Its steps are fetched, a window at a time. */
export interface TimelineView {
  id: string;
  /** Grows whenever its steps change. */
  version: number;
  /** The time from which its steps count, in ms since 1970. */
  began: number;
  /** The recording, or the folder of them, that it follows. */
  follows?: string;
}

/** The latest load run. */
export interface LoadView {
  id: "load";
  subject: string;
  isRunning: boolean;
  progress?: LoadProgress;
  report?: LoadReport;
  /** Why it did not begin. */
  failure?: FailureData;
  /** What mcplab has had to say about it, such as a test that it left out. */
  remarks: string[];
}

export interface Collections {
  load: LoadView;
  servers: ServerView;
  calls: CallView;
  testFiles: TestFileView;
  prompts: PromptView;
  notices: NoticeView;
  timeline: TimelineView;
  chat: ChatView;
  turns: TurnView;
  turnParts: TurnPart;
  /** The requests of apps whose replies can be fetched. */
  appReplies: { id: string };
}

export type CollectionName = keyof Collections;

/** An item's new value, or null if it is gone. */
export type StateChange = [
  name: CollectionName,
  id: string,
  value: Collections[CollectionName] | null,
];
