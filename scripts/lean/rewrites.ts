/** Edits to the bundled libraries that put off work which most commands never need. */
import * as guards from "./client-guards.ts";
import * as zodMembers from "./zod-members.ts";

export interface Rewrite {
  /** Named in the error if a new version of a library leaves nothing to rewrite. */
  purpose: string;
  /** Only in the chunk that holds this text. */
  within?: string;
  pattern: RegExp;
  replace(...match: string[]): string;
}

function beside(file: string): string {
  return JSON.stringify(import.meta.resolve(`./${file}`));
}

/** Left as imports by the first pass, so that they can be pointed elsewhere. */
export const REDIRECTED: string[] = ["zod/v4", "@modelcontextprotocol/client/_shims"];

const SDK_CLIENT = "var StreamableHTTPClientTransport = ";

let imports = 0;

function lazily(declare: (builtins: string) => string): string {
  const builtins = `lazyBuiltins${imports++}`;
  return `import * as ${builtins} from ${beside("builtins.ts")}; ${declare(builtins)}`;
}

function lazyFunctions(statement: string, list: string, module: string): string {
  const names = list.split(",").map((one) => one.trim().split(" as ") as [string, string?]);
  const real = process.getBuiltinModule(module)!;
  if (
    !names.every(([name]) => /^[a-z]/.test(name) && typeof Reflect.get(real, name) === "function")
  ) return statement;
  return lazily((builtins) =>
    names.map(([name, local = name]) =>
      `var ${local} = ${builtins}.lazyFunction("${module}", "${name}");`
    ).join(" ")
  );
}

export const REWRITES: Rewrite[] = [
  {
    purpose: "the SDK's import of zod",
    pattern: /^import \* as (z\d*) from "zod\/v4";$/gm,
    replace(_, local, _offset, chunk): string {
      for (
        const [, name = ""] of chunk.matchAll(new RegExp(`(?<![\\w\`.])${local}\\.(\\w+)`, "g"))
      ) {
        if (!(name in zodMembers)) {
          throw new Error(
            `zod-members.ts lacks ${name}, which the SDK uses.`,
          );
        }
      }
      return `import { defined as defined_${local}, z as ${local} } from ${
        beside("deferred-zod.ts")
      };`;
    },
  },
  {
    purpose: "the SDK's definitions of schemas",
    within: "defined as defined_z,",
    pattern: /^var (\w+Schema) = ((?:z\d*|\w+Schema)\.(?:.|\n(?=[ })\]]))*);$/gm,
    replace: (_, name, definition) => `var ${name} = defined_z(() => ${definition});`,
  },
  {
    purpose: "the SDK client's import of its default validator",
    pattern: /from "@modelcontextprotocol\/client\/_shims";$/gm,
    replace: () => `from ${beside("client-shims.ts")};`,
  },
  ...Object.keys(guards).map((name) => ({
    purpose: `the SDK client's ${name}`,
    within: SDK_CLIENT,
    pattern: new RegExp(`^var ${name} = .*;$`, "gm"),
    replace: () => `import { ${name} } from ${beside("client-guards.ts")};`,
  })),
  {
    purpose:
      "the SDK client's check of a message from HTTP, which is a ticket of client/tickets.ts",
    within: SDK_CLIENT,
    pattern: /\bJSONRPCMessageSchema\.parse\(/g,
    replace: () => "(",
  },
  {
    purpose: "the SDK client's check of the discovery that client/handshake.ts makes up for it",
    within: SDK_CLIENT,
    pattern: /\bDiscoverResultSchema\.safeParse\(prior\.discover\)\.success/g,
    replace: () => "true",
  },
  {
    purpose: "the SDK client's look for a server's name in that discovery, which has none",
    within: SDK_CLIENT,
    pattern: /\bisSpecType\.Implementation\(fromMeta\)/g,
    replace: () => "false",
  },
  {
    purpose: "the SDK's limitIssues, which would build each list's schema at once",
    pattern: /^function limitIssues\(/gm,
    replace: () =>
      `import { deferred as deferredSchema } from ${beside("deferred-zod.ts")};
      var limitIssues = deferredSchema(limitIssuesNow); function limitIssuesNow(`,
  },
  {
    purpose: "the SDK's import of OpenTelemetry, which is switched off",
    pattern: /^var (import_api\d*) = __toESM\((\w+)\(\), 1\);$/gm,
    replace: (_, local, load) =>
      lazily((builtins) => `var ${local} = ${builtins}.lazyObject(${load});`),
  },
  {
    purpose: "the client's timers",
    pattern:
      /^(?=[^]*^(?:var (?:StreamableHTTPClientTransport|IdleClock|Link) =|(?:async )?function (?:openStdio)\())/my,
    replace: () => `import { clearTimeout, setTimeout } from ${beside("timers.ts")};\n`,
  },
  {
    purpose: "commander's import of node:events",
    pattern:
      /(?<=\/commander\/[\d.]+\/lib\/command\.js\n)import \{ EventEmitter \} from "node:events";/g,
    replace: () => `import { EventEmitter } from ${beside("builtins.ts")};`,
  },
  {
    purpose: "imports of whole Node modules",
    pattern: /^import (\w+) from "(node:(?:path|fs|child_process))";$/gm,
    replace: (_, local, module) =>
      lazily((builtins) => `var ${local} = ${builtins}.lazyModule("${module}");`),
  },
  {
    purpose: "imports of Node's functions",
    pattern:
      /^import \{ ([\w, ]+) \} from "(node:(?:path|url|util|os|crypto|timers\/promises))";$/gm,
    replace: lazyFunctions,
  },
  {
    purpose: "imports of process, which is also a global that loads on first use",
    // Not in a chunk that exports it again.
    pattern: /^import process from "node:process";$(?![^]*^export \{[^}]*\bprocess\b)/gm,
    replace: () => "",
  },
  {
    purpose: "the require function, which only ever loads Node's modules",
    pattern: /^import \{ createRequire as (\w+) \} from "node:module";\nvar __require = \1\(.*$/gm,
    replace: () => "var __require = (name) => process.getBuiltinModule(name);",
  },
  {
    purpose: "picocolors' guess at the terminal, which report/look.ts overrules",
    pattern: /(?<=var p\d* = )process \|\| \{\};/g,
    replace: () => "{};",
  },
];
