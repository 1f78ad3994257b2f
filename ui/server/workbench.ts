/** Puts the workbench together, and serves it on loopback. */
import { pageFiles } from "mcplab/page-files";
import { bindFailure } from "../../app/serving/listening.ts";
import type { ModelOptions } from "../../app/models/providers.ts";
import type { ServerSpec } from "../../app/targets/server-spec.ts";
import type { ConnectOptions, Workspace } from "../../app/workspace.ts";
import { HOSTS_APPS } from "../../protocol/apps.ts";
import { Apps } from "./apps.ts";
import { Calls } from "./calls.ts";
import { Chat } from "./chat.ts";
import { Context } from "./context.ts";
import { newSecret } from "./guards.ts";
import { History } from "./history.ts";
import { Load } from "./load.ts";
import { ServerChoices } from "./server-choices.ts";
import { Servers } from "./servers.ts";
import { taskActions } from "./tasks.ts";
import { Tests } from "./tests.ts";
import { Timeline } from "./timeline.ts";
import { webApp } from "./web-app.ts";

export interface WorkbenchOptions {
  /** These are connected at once. */
  servers: ServerSpec[];
  /** The config file whose entries are offered, in place of all that are known. */
  config?: string;
  /** The command that starts mcplab. */
  self: string[];
  connect: ConnectOptions;
  model: ModelOptions;
  /** A recording, or a folder of them, to show as it grows. */
  follow?: string;
  /** Without it, the usual port or else a free one. */
  port?: number;
}

export interface Addresses {
  /** It holds the secret. */
  url: string;
  /** It works once. Other users can read a browser's command line, so this is the one to put there. */
  oneTimeUrl: string;
}

const HOST = "127.0.0.1";
/** A browser keeps a page's settings for each port. */
const USUAL_PORT = 6280;

class Parts {
  readonly servers: Servers;
  readonly timeline: Timeline;
  readonly apps: Apps;
  readonly actions;

  constructor(context: Context, options: WorkbenchOptions) {
    const { resources } = context.workspace;
    const sampling = Object.assign(context.sampling, options.connect.sampling);
    const servers = this.servers = resources.use(
      new Servers(context, { ...options.connect, sampling, extensions: HOSTS_APPS }),
    );
    const timeline = this.timeline = new Timeline(context, options.follow);
    const calls = new Calls(context, servers);
    const chat = resources.use(new Chat(context, servers, options.model));
    const tests = new Tests(context, servers, {
      timeline,
      serverOf: (id) => calls.find(id)?.server,
    });
    const apps = this.apps = resources.use(new Apps(context, { servers, calls, chat }));
    this.actions = {
      ...context.prompts.actions,
      ...servers.actions,
      ...new ServerChoices(context, servers, options).actions,
      ...calls.actions,
      ...taskActions(context, servers),
      ...timeline.actions,
      ...chat.actions,
      ...apps.actions,
      ...new History(context, servers, calls).actions,
      ...tests.actions,
      ...new Load(context, servers, tests).actions,
    };
  }
}

export type Actions = Parts["actions"];

function listen(
  port: number | undefined,
  handler: Deno.ServeHandler,
  signal: AbortSignal,
): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve(
      { hostname: HOST, port: port ?? USUAL_PORT, signal, onListen: () => {} },
      handler,
    );
  } catch (error) {
    if (port === undefined) return listen(0, handler, signal);
    throw bindFailure({ host: HOST, port }, error);
  }
}

/** It runs until the workspace is disposed of. */
export async function startWorkbench(
  workspace: Workspace,
  options: WorkbenchOptions,
): Promise<Addresses> {
  const files = pageFiles("workbench");
  const context = new Context(workspace);
  const { servers, apps, actions } = new Parts(context, options);
  const [secret, ticket, stop] = [newSecret(), newSecret(), new AbortController()];
  const app = webApp(context, {
    files,
    actions,
    secret,
    ticket,
    sandboxOrigin: () => apps.sandbox.origin,
  });
  const { addr } = listen(options.port, (request) => app.fetch(request), stop.signal);
  workspace.resources.defer(() => stop.abort());
  for (const spec of options.servers) servers.open(spec);
  await files;
  const origin = `http://${HOST}:${addr.port}/`;
  return { url: `${origin}#secret=${secret}`, oneTimeUrl: `${origin}#ticket=${ticket}` };
}
