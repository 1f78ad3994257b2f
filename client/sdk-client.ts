import {
  Client,
  type ElicitRequestParams,
  type ElicitResult,
  type Request as SdkRequest,
  type RequestOptions,
  type StandardSchemaV1,
} from "@modelcontextprotocol/client";
import { VERSION } from "../version.ts";
import type { JsonObject } from "../protocol/json.ts";
import { LONGEST_WAIT_MS } from "../system/timers.ts";
import { type Outcome, SEALED } from "./link.ts";

export const CLIENT_INFO = { name: "mcplab", version: VERSION };

const UNCHECKED: StandardSchemaV1<unknown, { outcome: Outcome }> = {
  "~standard": {
    version: 1,
    vendor: "mcplab",
    validate: (value) => ({ value: value as { outcome: Outcome } }),
  },
};

export interface Root {
  uri: string;
  name: string;
}

export interface Offers {
  roots: Root[];
  revision?: string;
  elicit(question: ElicitRequestParams, signal: AbortSignal): Promise<ElicitResult>;
}

/** The SDK's client, except that a result comes back as the server sent it, faulty or not. */
export class SdkClient extends Client {
  readonly capabilities: JsonObject;
  /** Settles when the server first asks for the roots. */
  readonly rootsAsked: Promise<void>;
  readonly #warnings: string[];

  constructor({ roots, revision, elicit }: Offers) {
    const capabilities = {
      elicitation: { form: {}, url: {} },
      ...(roots.length > 0 && { roots: {} }),
    };
    const warnings: string[] = [];
    super(CLIENT_INFO, {
      capabilities,
      supportedProtocolVersions: revision ? [revision] : undefined,
      logger: { warn: (message: unknown) => void warnings.push(String(message)) },
    });
    this.capabilities = capabilities;
    this.#warnings = warnings;
    this.setRequestHandler(
      "elicitation/create",
      ({ params }, { mcpReq }) => elicit(params, mcpReq.signal),
    );
    const asked = Promise.withResolvers<void>();
    this.rootsAsked = asked.promise;
    if (roots.length === 0) return;
    this.setRequestHandler("roots/list", () => {
      asked.resolve();
      return { roots };
    });
  }

  // The SDK's own methods all come through here; their callers name the type that they expect.
  override async request<T>(request: SdkRequest, options?: unknown): Promise<T> {
    this.acceptResultType(request.method, SEALED);
    // The connection has its own clock, which stands still while a person answers.
    const patient = { ...options as RequestOptions, timeout: LONGEST_WAIT_MS };
    const { outcome } = await super.request(request, UNCHECKED, patient);
    if (outcome.failure) throw outcome.failure;
    return outcome.result as T;
  }

  /** Why `tool` may not be called, if its `x-mcp-header` marks break the rules of HTTP. */
  headerProblem(tool: JsonObject): string | undefined {
    // The SDK applies this rule only inside its own listing, which stops at 64 pages.
    this["_excludeInvalidXMcpHeaderTools"]({ tools: [tool] });
    return this.#warnings.pop()?.replace(/^.* — /s, "");
  }
}
