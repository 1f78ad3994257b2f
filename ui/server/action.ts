/** What a page can ask the process to do: `POST /api/NAME`, with JSON both ways. */
import { z } from "zod";
import { usage } from "../../failure.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";

export interface Action<Input = never, Output = unknown> {
  /** A `Response` is sent as it is, and must be redacted already. `signal` fires if the page leaves. */
  run(body: unknown, signal: AbortSignal): Promise<Output>;
  /** Its output is only what a page has sent, and goes back with any secret in it. */
  isUnredacted?: true;
  /** Never set. It carries the type to the page. */
  input?(input: Input): void;
}

export function action<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>, signal: AbortSignal) => Output | Promise<Output>,
): Action<z.input<z.ZodObject<Shape>>, Output> {
  const schema = z.object(shape);
  return {
    async run(body, signal): Promise<Output> {
      const parsed = schema.safeParse(body);
      if (parsed.success) return await run(parsed.data, signal);
      throw usage(
        "The request is not valid.",
        "Reload the page.",
        z.prettifyError(parsed.error).split("\n"),
      );
    },
  };
}

/** Any JSON object, with its exact numbers and all its keys. */
export const jsonObject: z.ZodType<JsonObject, JsonObject> = z.custom<JsonObject>(isObject);

export const itemKind = z.enum(["tools", "prompts", "resources", "resourceTemplates", "skills"]);

/** For an id that another tab may have removed. */
export function found<Item>(item: Item | undefined, noun: string): Item {
  if (item !== undefined) return item;
  throw usage(`This ${noun} is no longer there.`, "It has been closed or removed.");
}
