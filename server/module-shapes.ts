/** What a module may return. Strict, so that a misspelt `readonly` cannot pass for a tool without one. */
import { z } from "zod";
import {
  APP_PERMISSIONS,
  APP_SCHEME,
  AUDIENCES,
  DOMAIN_LISTS,
  isAppDomain,
} from "../protocol/apps.ts";

const isFunction = z.custom((value) => typeof value === "function", "expected a function");
const flag = z.boolean().optional();
const text = z.string().optional();
const list = z.array(z.unknown()).optional();
const input = z.instanceof(z.ZodObject, { error: "expected z.object({ … })" }).optional();
// Building a schema takes time at every start, so those that few modules need are lazy.
const complete = z.lazy(() =>
  z.record(
    z.string(),
    z.union([z.array(z.string()), isFunction], "expected a list of strings or a function"),
  )
).optional();
const domains = z.lazy(() =>
  z.array(z.custom(isAppDomain, 'expected an origin such as "https://example.com"'))
);

const APP = z.lazy(() =>
  z.strictObject({
    html: z.string().includes("<", "expected HTML; a path goes in file").optional(),
    file: text,
    uri: z.string().startsWith(APP_SCHEME).refine(
      (uri) => URL.canParse(uri) && !/[{}]/.test(uri),
      "expected a URI",
    ).optional(),
    csp: z.strictObject({
      ...Object.fromEntries(DOMAIN_LISTS.map((name) => [name, domains.optional()])),
      wasmUnsafeEval: flag,
    }).optional(),
    permissions: z.partialRecord(z.enum(APP_PERMISSIONS), z.strictObject({})).optional(),
    domain: text,
    prefersBorder: flag,
  }).refine(
    ({ html, file }) => (html === undefined) !== (file === undefined),
    "expected either html or file",
  )
);

export const ITEM_SHAPES = {
  tool: z.lazy(() =>
    z.strictObject({
      name: z.string().regex(/^[\w.-]{1,128}$/, "expected 1 to 128 of A-Z, a-z, 0-9, _, - and ."),
      title: text,
      description: z.string(),
      input,
      output: z.instanceof(z.ZodType, { error: "expected a zod schema" }).optional(),
      readOnly: flag,
      destructive: flag,
      idempotent: flag,
      openWorld: flag,
      task: z.literal([true, false, "required"]).optional(),
      beforeTask: isFunction.optional(),
      app: APP.optional(),
      visibility: z.array(z.enum(AUDIENCES)).min(1).optional(),
      run: isFunction,
    })
  ),
  resource: z.lazy(() =>
    z.strictObject({
      uri: z.string(),
      name: text,
      title: text,
      description: text,
      mimeType: text,
      input,
      complete,
      _meta: z.record(z.string(), z.json()).optional(),
      read: isFunction,
    })
  ),
  prompt: z.lazy(() =>
    z.strictObject({
      name: z.string().min(1),
      title: text,
      description: text,
      input,
      complete,
      get: isFunction,
    })
  ),
};

export const DEFINITION = z.strictObject({
  name: z.string().min(1),
  version: text,
  instructions: text,
  tools: list,
  resources: list,
  prompts: list,
  skills: z.union([z.string(), z.record(z.string(), z.string())], "expected the path of a folder")
    .optional(),
  resumable: flag,
  setup: isFunction.optional(),
});
