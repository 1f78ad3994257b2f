/** From the target flags to the plain data that the application takes. */
import type { ElicitResult } from "@modelcontextprotocol/client";
import type { ServerOptions, ServerSpec } from "../app/targets/server-spec.ts";
import type { ResolvedTarget } from "../app/targets/targets.ts";
import { parseHeaders, parseVariables, refuseTwice } from "../app/targets/typed-spec.ts";
import type { ConnectOptions } from "../app/workspace.ts";
import type { PreparedAnswers } from "../client/answers.ts";
import type { Session } from "../client/session.ts";
import { usage } from "../failure.ts";
import { isObject } from "../protocol/json.ts";
import { jsonArgument } from "../schema/coerce.ts";
import { parseAssignment } from "./arguments.ts";
import type { Invocation } from "./invocation.ts";
import { modelOptions } from "./model-flags.ts";
import type { Placed, TargetFlags } from "./target-flags.ts";
import { startTracing } from "./trace-flags.ts";

const ACTIONS = ["accept", "decline", "cancel"] as const;

function wholeAnswer(word: string): ElicitResult {
  const answer = jsonArgument("--answer", word) as ElicitResult;
  if (ACTIONS.includes(answer.action) && isObject(answer.content ?? {})) return answer;
  throw usage(
    "An --answer in JSON needs an action, and any fields under content.",
    `Write it as '{"action": "accept", "content": {"key": "value"}}', or as key=value.`,
  );
}

function parseAnswers(words: string[]): PreparedAnswers {
  const isWhole = (word: string): boolean => word.startsWith("{");
  const actionIn = (word: string): PreparedAnswers["action"] =>
    ACTIONS.find((action) => action === word);
  const actions = words.flatMap((word) => actionIn(word) ?? []);
  refuseTwice("--answer", actions.map(() => "an action"));
  return {
    action: actions[0],
    fields: words.filter((word) => !actionIn(word) && !isWhole(word)).map(parseAssignment),
    inOrder: words.filter(isWhole).map(wholeAnswer),
  };
}

export function serverOptions(flags: TargetFlags): ServerOptions {
  const { clientId, clientSecret, clientKey, clientMetadataUrl, clientCredentials } = flags;
  const { scope, callbackPort, cacert, cert, key, cwd, config, url = [], server = [] } = flags;
  return {
    // With several servers, `serverSpecs` gives each its own.
    headers: url.length + server.length > 1
      ? undefined
      : parseHeaders(flags.header?.map(({ value }) => value)),
    env: flags.env && parseVariables(flags.env),
    cwd,
    config,
    tls: { cacert, cert, key },
    oauth: {
      clientId,
      clientSecret,
      clientKey,
      clientMetadataUrl,
      clientCredentials,
      jwtBearer: flags.jwtBearer,
      jwtFile: flags.jwtFile,
      idp: flags.idp,
      idpClientId: flags.idpClientId,
      idTokenFile: flags.idTokenFile,
      dpop: flags.dpop,
      scope: scope?.join(" "),
      callbackPort,
      oauthResource: flags.oauthResource,
      oauthLenient: flags.oauthLenient,
    },
  };
}

export function connectOptions(flags: TargetFlags): ConnectOptions {
  return {
    protocol: flags.protocol === "both" ? "auto" : flags.protocol,
    timeoutMs: flags.timeout && flags.timeout * 1000,
    roots: flags.root,
    logLevel: flags.logLevel,
    answers: flags.answer && parseAnswers(flags.answer),
    sampling: flags.sample !== undefined
      ? { text: flags.sample }
      : (flags.sampling || flags.allowSampling) &&
        { model: modelOptions(flags), isAllowed: flags.allowSampling },
  };
}

/** Every server that the flags name, or the default one. */
export function serverSpecs(
  { serverCommand: command }: Invocation,
  flags: TargetFlags,
): ServerSpec[] {
  const { url: urls = [], server: names = [], session: sessions = [], header = [] } = flags;
  const options = serverOptions(flags);
  const named = [...urls, ...names, ...sessions].sort((a, b) => a.position - b.position);
  // With several servers, a header goes only to the one named before it.
  const ownerOf = ({ position }: Placed): Placed | undefined =>
    named.length === 1 ? named[0] : named.findLast((one) => one.position < position);
  if (named.length > 1 && !header.every(ownerOf)) {
    throw usage(
      "It is not clear which server a header is for.",
      "Put each -H after its own --url or --server.",
    );
  }
  const specs: ServerSpec[] = named.map((one) => ({
    ...options,
    ...urls.includes(one)
      ? { url: one.value }
      : sessions.includes(one)
      ? { session: one.value }
      : { name: one.value },
    headers: parseHeaders(header.filter((line) => ownerOf(line) === one).map(({ value }) => value)),
  }));
  if (command.length > 0) specs.push({ ...options, command });
  return specs.length > 0 ? specs : [options];
}

export function oneSpec(invocation: Invocation, flags: TargetFlags): ServerSpec {
  const specs = serverSpecs(invocation, flags);
  if (specs.length > 1) {
    throw usage(
      `This command talks to one server, and ${specs.length} are named.`,
      "Keep one of --url, --server, --session and -- COMMAND.",
    );
  }
  return specs[0]!;
}

/** Tracing starts once the target is known to be sound. */
export async function oneTarget(
  invocation: Invocation,
  flags: TargetFlags,
): Promise<ResolvedTarget> {
  const target = await invocation.workspace.resolve(
    oneSpec(invocation, flags),
    connectOptions(flags),
  );
  await startTracing(invocation, flags);
  return target;
}

export async function connect(invocation: Invocation, flags: TargetFlags): Promise<Session> {
  if (invocation.shellSession) {
    await startTracing(invocation, flags);
    return await invocation.shellSession(connectOptions(flags));
  }
  return await invocation.workspace.open(await oneTarget(invocation, flags), connectOptions(flags));
}
