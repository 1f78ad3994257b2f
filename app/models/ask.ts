import { Agent, type AgentOptions } from "../../agent/agent.ts";
import { approver } from "../../agent/approval.ts";
import type { ToolServer } from "../../agent/toolbox.ts";
import type { Session } from "../../client/session.ts";
import type { Provider } from "../../providers/provider.ts";
import { chooseProvider, defaultProvider, modelHost, type ModelOptions } from "./providers.ts";
import type { Scope } from "../scope.ts";
import type { ServerSpec } from "../targets/server-spec.ts";
import { resolveTargets } from "../targets/targets.ts";
import type { ConnectOptions, Workspace } from "../workspace.ts";

export interface AskOptions
  extends Pick<AgentOptions, "tools" | "system" | "maxSteps" | "maxTokens" | "maxResult"> {
  model?: ModelOptions;
  connect?: ConnectOptions;
  /** A connection that is open already. It takes the place of the servers. */
  session?: Session;
  /** Globs of the tools that may write without approval. */
  allow?: string[];
  /** Runs once the settings are known to be sound, before any server is spoken to. */
  onReady?(): Promise<void>;
}

/** Connects to the servers while the provider loads, and joins the two. */
export async function startAgent(
  workspace: Workspace,
  servers: ServerSpec[],
  options: AskOptions = {},
): Promise<Agent> {
  const { model = {}, connect, onReady, session } = options;
  const name = model.provider ?? defaultProvider(workspace.settings, model);
  const loadProvider = await chooseProvider(workspace, model, name);
  const targets = session ? [] : await resolveTargets(workspace, servers, connect);
  await onReady?.();
  const starting = [workspace.openAll(targets, connect), loadProvider()] as const;
  // If one fails, the other must not go on to start something that nobody closes.
  await Promise.allSettled(starting);
  const [sessions, provider] = await Promise.all(starting);
  if (name === "openai") {
    workspace.notice(
      `Using the provider ${provider.name} at ${modelHost(workspace.settings, model)}.`,
    );
  } else if (!model.provider) {
    workspace.notice(
      "No model is configured, so the offline mock will answer. To use a model, set OPENAI_API_KEY or give --base-url.",
    );
  }
  return agentOver(workspace, provider, session ? [session] : sessions, options);
}

/** Joins a provider to servers that are open. Approval is asked of the user of `scope`. */
export function agentOver(
  { trace, interaction: { prompts } }: Scope,
  provider: Provider,
  servers: readonly ToolServer[],
  { allow = [], tools, system, maxSteps, maxTokens, maxResult }: AskOptions = {},
): Agent {
  const approve = approver(allow, prompts && ((request) => prompts.approve(request)));
  const limits = { maxSteps, maxTokens, maxResult };
  return new Agent({ provider, servers, trace, approve, tools, system, ...limits });
}
