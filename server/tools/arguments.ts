import { z } from "zod";
import type { JsonObject } from "../../protocol/json.ts";
import type { Parsed } from "./callee.ts";
import { describeIssues, enforced } from "./schemas.ts";
import { fromWire } from "./values.ts";

export class ArgumentParser {
  readonly #owner: string;
  readonly #input: z.ZodObject | undefined;
  #enforced: z.ZodType | undefined;

  constructor(owner: string, input: z.ZodObject | undefined) {
    this.#owner = owner;
    this.#input = input;
  }

  async parse(args: JsonObject): Promise<Parsed> {
    this.#enforced ??= enforced(this.#input ?? z.object({}));
    const parsed = await this.#enforced["~standard"].validate(fromWire(args));
    if (!parsed.issues) return { input: parsed.value as JsonObject };
    const known = Object.keys(this.#input?.shape ?? {});
    const takes = known.length > 0 ? `Its arguments are: ${known.join(", ")}.` : "It takes none.";
    const issues = describeIssues(parsed.issues);
    return { problem: `Invalid arguments for ${this.#owner}: ${issues}. ${takes}` };
  }
}
