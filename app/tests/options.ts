import type { ProtocolChoice } from "../../client/handshake.ts";
import type { Test } from "../../verify/test/format.ts";
import type { ToolCoverage } from "../../verify/test/coverage.ts";
import type { ModelEntry } from "../models/model-choice.ts";
import type { ModelOptions } from "../models/providers.ts";
import type { ServerOptions, ServerSpec } from "../targets/server-spec.ts";
import type { ConnectOptions } from "../workspace.ts";

/** Each takes the place of what a test file says. */
export interface TestOptions {
  /** In place of each file's own servers. */
  servers?: ServerSpec[];
  /** Added to each file's own servers. */
  serverOptions?: ServerOptions;
  protocol?: ProtocolChoice | "both";
  connect?: Omit<ConnectOptions, "protocol">;
  model?: ModelOptions;
  /** The models to run each `ask` step with. What one leaves out is as in `model`. */
  models?: ModelEntry[];
  /** Globs of the tools with which a model may write. */
  allow?: string[];
  /** Parts of the names of the tests to run, or regular expressions. */
  filter?: string[];
  /** Takes the place of `filter`. */
  isChosen?(test: Test): boolean;
  /** The data file. */
  data?: string;
  repeat?: number;
  passRate?: number;
  bail?: boolean;
  /** Learns of the tools that the servers list and the tests call. */
  coverage?: ToolCoverage;
  /** Each result gets its `recorded` runs. */
  keepsRuns?: boolean;
}
