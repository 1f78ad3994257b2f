import type { Finding, Severity } from "../finding.ts";

/**
 * Each rule's usual severity and fix, the most important first. An error is something that the
 * specification forbids.
 */
export const RULES = {
  "crash": ["error", "Catch the failure, and answer with an error."],
  "stray-output": [
    "error",
    "Write logs to stderr, and each message to stdout as one line of JSON.",
  ],
  "invalid-message": ["error", "Send JSON-RPC 2.0, with the id of the request in each reply."],
  "invalid-result": ["error", "Give the result the form that the specification sets for it."],
  "invalid-item": ["error", "Correct the field: the official clients refuse a whole list over it."],
  "duplicate-name": ["error", "List each item once, under a name of its own."],
  "broken-capability": ["error", "Declare exactly the capabilities whose methods work."],
  "broken-paging": ["error", "Give a new nextCursor on each page, and leave it out on the last."],
  "origin-not-checked": ["error", "Answer 403 to a request whose Origin header you do not trust."],
  "headers-not-checked": [
    "error",
    "Answer 400 and error -32020 where a header and the body differ.",
  ],
  "not-checked": ["warning", "Mend what is named here, and check again."],
  "unknown-method": ["error", "Answer a method that you do not know with error -32601."],
  "unknown-tool": ["error", "Answer a call of a tool that you do not list with error -32602."],
  "missing-result-field": [
    "warning",
    "Add resultType to every result, and ttlMs and cacheScope to lists and reads.",
  ],
  "no-ping": [
    "warning",
    "Answer ping with an empty result: clients use it to see that you are there.",
  ],
  "era-difference": ["warning", "Register the same items, whichever revision a client speaks."],
  "one-era": [
    "note",
    "Support both 2026-07-28 and the earlier protocol versions, as the current official SDKs do.",
  ],
  "broken-app": ["error", "Serve the page at that URI, as text/html;profile=mcp-app."],
  "invalid-app-meta": ["error", "Give _meta.ui the form that MCP Apps sets for it."],
  "undeclared-app-domain": [
    "warning",
    "Add the origin to _meta.ui.csp of the resource: a host blocks all others.",
  ],
  "deprecated-app-key": ["warning", "Name the app in _meta.ui.resourceUri."],
  "unreachable-tool": ["warning", 'Add "model" to its visibility, or give a tool an app.'],
  "output-mismatch": [
    "error",
    "Return structuredContent that fits outputSchema, or correct the schema.",
  ],
  "no-answer": ["warning", "Answer sooner or report progress; --timeout gives it longer."],
  "unhandled-error": ["warning", "Handle these arguments, or let the schema refuse them."],
  "stack-trace": ["warning", "Log the trace, and return a sentence that a model can act on."],
  "never-succeeded": [
    "warning",
    "Mend the cause, or give its parameters examples that work.",
  ],
  "not-found-as-error": [
    "warning",
    'Return a normal result such as {"found": false}: agents retry errors.',
  ],
  "unchecked-schema": ["note", "Simplify or correct that part, so that clients can check it."],
  "not-probed": ["note", "Give its parameters examples or defaults that fit their schemas."],
  "hidden-characters": [
    "error",
    "Remove them: a model reads what the person who approves it cannot see.",
  ],
  "invalid-schema": [
    "error",
    "Correct the keyword: a client that compiles the schema cannot use the tool.",
  ],
  "openai-schema": [
    "warning",
    "Keep the root a plain object with properties, and give each array one schema of items.",
  ],
  "too-many-tools": ["warning", "Merge tools, or split the server."],
  "tool-name": ["warning", "Use 1 to 64 letters, digits, underscores and hyphens."],
  "impossible-schema": ["warning", "Loosen one of the two demands."],
  "unknown-required": ["warning", "Add the property, or correct the name in required."],
  "unportable-schema": [
    "warning",
    "Keep to JSON Schema 2020-12, local references and ECMAScript patterns.",
  ],
  "unused-definitions": ["warning", "Give each tool only the definitions that it uses."],
  "token-cost": [
    "note",
    "Shorten descriptions and schemas: they are sent with every request to a model.",
  ],
  "missing-description": ["warning", "Say what it does, and when to use it."],
  "similar-descriptions": [
    "warning",
    "Say in each description when to use that tool and not the other.",
  ],
  "untyped-parameter": ["warning", "Give it a type, so that a model need not guess."],
  "invalid-default": ["warning", "Change the default, or let the schema allow it."],
  "required-with-default": ["warning", "Take it out of required, or remove the default."],
  "missing-annotations": [
    "note",
    "Set annotations.readOnlyHint, and destructiveHint on a tool that writes.",
  ],
  "undescribed-parameter": ["note", "Describe what it means, and the form that it takes."],
} as const satisfies Record<string, [Severity, string]>;

export type Rule = keyof typeof RULES;

export function isRule(name: string): name is Rule {
  return Object.hasOwn(RULES, name);
}

export function finding(
  rule: Rule,
  subject: string,
  message: string,
  unusual: Partial<Pick<Finding, "severity" | "fix">> = {},
): Finding {
  const [severity, fix] = RULES[rule];
  return { rule, severity, subject, message, fix, ...unusual };
}

/** For a case that clients mostly get by with. */
export const MILD = { severity: "warning" } as const;
export const NOTE = { severity: "note" } as const;
