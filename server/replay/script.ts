/** The recorded servers as the one server that a client sees, in no era's dialect. */
import { canonicalJson, type JsonObject } from "../../protocol/json.ts";
import { ErrorCode } from "../../protocol/jsonrpc.ts";
import { LISTINGS } from "../../protocol/methods.ts";
import { onceEach } from "../../system/once-each.ts";
import type { TracedRequest } from "../../trace/requests.ts";
import { REDACTED } from "../../trace/secrets.ts";
import { VERSION } from "../../version.ts";
import { RecordedCalls, type RecordedReply } from "./calls.ts";
import { itemsOf, KINDS, type RecordedServer } from "./recorded-server.ts";
import { withUniqueNames } from "./shared-names.ts";
import { ReplayedTasks } from "./tasks.ts";

export class Script {
  readonly info: unknown;
  readonly capabilities: JsonObject;
  readonly instructions: string | undefined;
  readonly calls: RecordedCalls;
  readonly tasks: ReplayedTasks = new ReplayedTasks();
  readonly #servers: RecordedServer[];
  readonly #warn: (text: string) => void;
  readonly #listed = new Set<TracedRequest>();

  /** Takes the servers of each recording. What several recordings name alike is one thing. */
  constructor(recordings: RecordedServer[][], warn: (text: string) => void = () => {}) {
    this.#warn = onceEach(warn);
    const servers = this.#servers = recordings.flatMap(withUniqueNames);
    const isOne = new Set(servers.map(({ info }) => canonicalJson(info))).size === 1;
    this.info = isOne ? servers[0]!.info : { name: "mcplab", version: VERSION };
    this.capabilities = Object.assign({}, ...servers.map(({ capabilities }) => capabilities));
    const instructions = new Set(servers.flatMap(({ instructions }) => instructions ?? []));
    this.instructions = instructions.size > 0 ? [...instructions].join("\n\n") : undefined;
    const { method } = LISTINGS.tools;
    const tools = servers.flatMap(({ listings }) => listings.get(method)!)
      .flatMap((listing) => itemsOf(listing, KINDS.get(method)!));
    const schemas = new Map(tools.map(({ name, outputSchema }) => [name, outputSchema]));
    this.calls = new RecordedCalls(servers.flatMap(({ calls }) => calls), schemas, this.#warn);
  }

  list(method: string): RecordedReply {
    const kind = KINDS.get(method)!;
    const listings = this.#servers.flatMap((server) => this.#current(server, method) ?? []);
    for (const listing of listings.filter((one) => !this.#listed.has(one))) {
      this.#listed.add(listing);
      if (JSON.stringify(listing.result ?? listing.error).includes(REDACTED)) {
        this.#warn(`The recorded reply to ${method} has ${REDACTED} in place of a secret.`);
      }
    }
    const made = listings.filter(({ result }) => result);
    if (made.length > 1) {
      const unique = new Map<unknown, JsonObject>();
      // What a server listed says more than what was sketched from a call.
      const isSketch = (listing: TracedRequest): number => Number(listing.method !== method);
      for (const listing of made.sort((a, b) => isSketch(a) - isSketch(b))) {
        for (const item of itemsOf(listing, kind)) unique.getOrInsert(item[kind.key], item);
      }
      return { result: { [kind.field]: [...unique.values()] } };
    }
    return made[0] ?? listings[0] ??
      { error: { code: ErrorCode.methodNotFound, message: `The recording has no ${method}.` } };
  }

  /** Where a list changed during the run: the one that held when the next call was made. */
  #current({ listings, calls }: RecordedServer, method: string): TracedRequest | undefined {
    const versions = listings.get(method)!;
    if (versions.length < 2) return versions[0];
    const next = calls.find(({ at }) => at > this.calls.position)?.at ?? Infinity;
    return versions.findLast(({ at }) => at < next) ?? versions[0];
  }
}
