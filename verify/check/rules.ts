import type { Finding, Severity } from "../finding.ts";

/** Each rule's usual severity and fix. An error is something that the specification forbids. */
export const RULES = {
  "stray-output": [
    "error",
    "Write logs to stderr, and each message to stdout as one line of JSON.",
  ],
  "invalid-message": ["error", "Send JSON-RPC 2.0, with the id of the request in each reply."],
  "invalid-result": ["error", "Give the result the form that the specification sets for it."],
  "invalid-item": ["error", "Correct the field: the official clients refuse a whole list over it."],
  "duplicate-name": ["error", "List each item once, under a name of its own."],
  "missing-result-field": [
    "warning",
    "Add resultType to every result, and ttlMs and cacheScope to lists and reads.",
  ],
  "broken-capability": ["error", "Declare exactly the capabilities whose methods work."],
  "broken-paging": ["error", "Give a new nextCursor on each page, and leave it out on the last."],
  "unknown-method": ["error", "Answer a method that you do not know with error -32601."],
  "unknown-tool": ["error", "Answer a call of a tool that you do not list with error -32602."],
  "no-ping": [
    "warning",
    "Answer ping with an empty result: clients use it to see that you are there.",
  ],
  "crash": ["error", "Catch the failure, and answer with an error."],
  "one-era": ["note", "Serve both eras; the current official SDKs do."],
  "era-difference": ["warning", "Register the same items, whichever revision a client speaks."],
  "origin-not-checked": ["error", "Answer 403 to a request whose Origin header you do not trust."],
  "not-checked": ["warning", "Mend what is named here, and check again."],
  "invalid-schema": [
    "error",
    "Correct the keyword: a client that compiles the schema cannot use the tool.",
  ],
  "unportable-schema": [
    "warning",
    "Keep to JSON Schema 2020-12, local references and ECMAScript patterns.",
  ],
  "impossible-schema": ["warning", "Loosen one of the two demands."],
  "unknown-required": ["warning", "Add the property, or correct the name in required."],
  "invalid-default": ["warning", "Change the default, or let the schema allow it."],
  "untyped-parameter": ["warning", "Give it a type, so that a model need not guess."],
  "undescribed-parameter": ["note", "Describe what it means, and the form that it takes."],
  "missing-description": ["warning", "Say what it does, and when to use it."],
  "similar-descriptions": [
    "warning",
    "Say in each description when to use that tool and not the other.",
  ],
  "missing-annotations": [
    "note",
    "Set annotations.readOnlyHint, and destructiveHint on a tool that writes.",
  ],
  "hidden-characters": [
    "error",
    "Remove them: a model reads what the person who approves it cannot see.",
  ],
  "tool-name": ["warning", "Use 1 to 64 letters, digits, underscores and hyphens."],
  "openai-schema": [
    "warning",
    "Keep the root a plain object with properties, and give each array one schema of items.",
  ],
  "too-many-tools": ["warning", "Merge tools, or split the server."],
  "token-cost": [
    "note",
    "Shorten descriptions and schemas: they are sent with every request to a model.",
  ],
  "output-mismatch": [
    "error",
    "Return structuredContent that fits outputSchema, or correct the schema.",
  ],
  "never-succeeded": [
    "warning",
    "Mend the cause, or give its parameters examples that work.",
  ],
  "stack-trace": ["warning", "Log the trace, and return a sentence that a model can act on."],
  "unhandled-error": ["warning", "Handle these arguments, or let the schema refuse them."],
  "not-found-as-error": [
    "warning",
    'Return a normal result such as {"found": false}: agents retry errors.',
  ],
  "no-answer": ["warning", "Answer sooner or report progress; --timeout gives it longer."],
  "not-probed": ["note", "Give its parameters examples or defaults that fit their schemas."],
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
