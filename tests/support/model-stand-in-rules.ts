/** What the two APIs reject. It shares no code with the provider that it judges. */

// deno-lint-ignore no-explicit-any
export type Wire = any;

export class Rejection extends Error {}

function demand(holds: unknown, message: string) {
  if (!holds) throw new Rejection(message);
}

function onlyKnown(object: Wire, known: string) {
  for (const key of Object.keys(object)) {
    demand(known.split(" ").includes(key), `Unknown parameter: '${key}'.`);
  }
}

function checkSchema(schema: Wire) {
  if (typeof schema !== "object" || schema === null) return;
  const types = [schema.type].flat();
  demand(!types.includes("object") || schema.properties, "object schema missing properties");
  demand(!types.includes("array") || schema.items, "array schema missing items");
  demand(!Array.isArray(schema.items), "items is not of type 'object', 'boolean'");
  const named = [schema.properties, schema.$defs].flatMap((map) => Object.values(map ?? {}));
  [...named, schema.items, schema.additionalProperties, schema.anyOf, schema.oneOf, schema.allOf]
    .flat().forEach(checkSchema);
}

function checkName(name: unknown) {
  demand(/^[\w-]{1,64}$/.test(String(name ?? "")), `Invalid function name: '${name}'.`);
}

function checkFunctions(functions: Wire[] | undefined) {
  if (!functions) return;
  demand(functions.length >= 1, "Invalid 'tools': empty array.");
  demand(new Set(functions.map((tool) => tool?.name)).size === functions.length, "Duplicate tool.");
  for (const { name, parameters, strict } of functions.map((tool) => tool ?? {})) {
    checkName(name);
    demand(parameters?.type === "object", `Invalid schema for function '${name}': not an object.`);
    for (const keyword of ["anyOf", "oneOf", "allOf", "enum", "not"]) {
      demand(
        !(keyword in parameters),
        `Invalid schema for '${name}': ${keyword} at the top level.`,
      );
    }
    demand(!strict || parameters.additionalProperties === false, `'${name}' is not strict.`);
    checkSchema(parameters);
  }
}

function checkCall({ name, arguments: text }: Wire) {
  checkName(name);
  // OpenAI wants a string; llama.cpp and vLLM also parse it.
  try {
    demand(typeof text === "string" && JSON.parse(text), "");
  } catch {
    throw new Rejection("Failed to parse tool call arguments as JSON.");
  }
}

function checkImage(url: unknown) {
  demand(/^data:image\/(png|jpeg|webp|gif);base64,./.test(String(url)), "Unsupported image.");
}

function checkRequest(body: Wire, headers: Headers, history: unknown) {
  demand(headers.get("content-type") === "application/json", "The body must be JSON.");
  demand(typeof body.model === "string" && body.model, "Missing required parameter: 'model'.");
  demand(Array.isArray(history) && history.length > 0, "The conversation is missing.");
  demand(body.stream === true, "This stand-in only streams.");
  demand(!body.tools?.some((tool: Wire) => tool.type !== "function"), "Invalid tool type.");
}

export function checkChat(body: Wire, headers: Headers) {
  onlyKnown(
    body,
    "model messages max_tokens max_completion_tokens tools tool_choice stream stream_options store temperature",
  );
  checkRequest(body, headers, body.messages);
  checkFunctions(body.tools?.map((tool: Wire) => tool.function));
  const unanswered = new Set<string>();
  for (const { role, content, tool_calls: calls, tool_call_id: id } of body.messages) {
    demand(["system", "developer", "user", "assistant", "tool"].includes(role), "Invalid role.");
    if (role === "tool") demand(unanswered.delete(id), "A 'tool' message must answer a tool call.");
    else demand(unanswered.size === 0, "Each of 'tool_calls' must be followed by a tool message.");
    demand(typeof content === "string" || Array.isArray(content) || calls, "Invalid 'content'.");
    for (const part of Array.isArray(content) ? content : []) {
      if (part.type === "text") continue;
      demand(role === "user", "Image URLs are only allowed for messages with role 'user'.");
      checkImage(part.image_url?.url);
    }
    demand(calls?.length !== 0, "Invalid 'tool_calls': empty array.");
    for (const call of calls ?? []) {
      demand(call.id && !unanswered.has(call.id) && call.type === "function", "Invalid tool call.");
      checkCall(call.function);
      unanswered.add(call.id);
    }
  }
  demand(unanswered.size === 0, "Each of 'tool_calls' must be followed by a tool message.");
}

export function checkResponses(body: Wire, headers: Headers) {
  onlyKnown(
    body,
    "model temperature input max_output_tokens instructions tools tool_choice stream store include reasoning",
  );
  checkRequest(body, headers, body.input);
  checkFunctions(body.tools);
  const unanswered = new Set<string>();
  const reasoned = new Set<string>();
  for (const item of body.input) {
    // The stand-in numbers the items of one reply alike: rs_1, msg_1, fc_1_0.
    const reply = item.id?.split("_")[1];
    if (item.type === "reasoning") {
      demand(Array.isArray(item.summary), "Missing required parameter: 'summary'.");
      demand(
        body.store !== false || item.encrypted_content === `sealed-${reply}`,
        `Item with id '${item.id}' not found. Items are not persisted when store is false.`,
      );
      reasoned.add(reply);
      continue;
    }
    demand(!reply || reasoned.has(reply), `Item '${item.id}' lacks its required 'reasoning' item.`);
    if (item.type === "function_call") {
      onlyKnown(item, "type id call_id name arguments status");
      demand(item.call_id && !unanswered.has(item.call_id), "Invalid 'call_id'.");
      checkCall(item);
      unanswered.add(item.call_id);
    } else if (item.type === "function_call_output") {
      demand(unanswered.delete(item.call_id), "No tool call found for function call output.");
      for (const part of typeof item.output === "string" ? [] : item.output) {
        if (part.type !== "input_text") checkImage(part.type === "input_image" && part.image_url);
      }
    } else {
      onlyKnown(item, "type id role content status phase");
      demand(["user", "assistant", "system", "developer"].includes(item.role), "Invalid role.");
      demand(typeof item.content === "string" || Array.isArray(item.content), "Invalid 'content'.");
    }
  }
  demand(unanswered.size === 0, "No tool output found for function call.");
}
