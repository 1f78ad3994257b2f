/** Loads a user's provider, and holds it to the interface that no compiler checked for it. */
import { z } from "zod";
import { Failure, messageOf } from "../../failure.ts";
import { isObject } from "../../protocol/json.ts";
import type { Provider, ProviderFactory } from "../../providers/provider.ts";
import { faultText } from "../../report/server-fault.ts";
import type { ModelReply } from "../../trace/conversation.ts";
import { guardProcess, importUserModule } from "../modules.ts";
import type { Scope } from "../scope.ts";

const HINT = "Its default export must be (settings) => ({ name, reply(request) }).";

const Reply = z.object({
  text: z.string().default(""),
  calls: z.array(z.object({
    id: z.string().default(() => `call_${crypto.randomUUID().slice(-12)}`),
    name: z.string(),
    arguments: z.preprocess((value) => isObject(value) ? JSON.stringify(value) : value, z.string())
      .default("{}"),
  })).default([]),
  usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }).optional(),
  isCut: z.boolean().optional(),
  reason: z.string().optional(),
  reasoning: z.string().optional(),
  state: z.unknown().optional(),
});

function checked(reply: unknown): ModelReply {
  const { data, error } = Reply.safeParse(reply);
  if (data) return data;
  const { path, message } = error.issues[0]!;
  throw new Error(`${["reply", ...path].join(".")}: ${message}`);
}

export function providerModule(scope: Scope, path: string): ProviderFactory {
  return async (settings) => {
    guardProcess(
      scope,
      (error) => scope.warn(faultText(undefined, "Background work", error)),
    );
    let provider: Partial<Provider> | undefined;
    try {
      const made = await importUserModule(scope, path) as ProviderFactory | Provider;
      provider = typeof made === "function" ? await made(settings) : made;
    } catch (error) {
      const [reason] = messageOf(error).split("\n");
      throw new Failure("usage", `Cannot load ${path}: ${reason}`, { hint: HINT, cause: error });
    }
    const reply = typeof provider?.reply === "function" && provider.reply.bind(provider);
    if (!reply) throw new Failure("usage", `${path} is not a provider module.`, { hint: HINT });
    return {
      name: String(provider?.name ?? path),
      reply: async (request) => checked(await reply(request)),
    };
  };
}
