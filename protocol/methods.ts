/** The methods during which a server may ask the client for input. */
export const CALL_METHODS: readonly unknown[] = ["tools/call", "resources/read", "prompts/get"];

/** Before 2026-07-28, a task asks during the request for its result. */
export const ASKING_METHODS: readonly unknown[] = [...CALL_METHODS, "tasks/result"];

/** Of one listing. */
export const MAX_PAGES = 10_000;

/** Each list that a server offers, by the field of the result that holds it. */
export const LISTINGS = {
  tools: { method: "tools/list", capability: "tools", key: "name", noun: "tool" },
  resources: { method: "resources/list", capability: "resources", key: "uri", noun: "resource" },
  resourceTemplates: {
    method: "resources/templates/list",
    capability: "resources",
    key: "uriTemplate",
    noun: "resource template",
  },
  prompts: { method: "prompts/list", capability: "prompts", key: "name", noun: "prompt" },
  // An extension, which builds on resources.
  skills: { method: "skills/list", capability: "resources", key: "uri", noun: "skill" },
} as const;

/** From the least severe to the most. */
export const LOG_LEVELS: string[] = [
  "debug",
  "info",
  "notice",
  "warning",
  "error",
  "critical",
  "alert",
  "emergency",
];
