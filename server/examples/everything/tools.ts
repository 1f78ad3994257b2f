/** What a plain `tool({…})` can do. */
import { setTimeout as sleep } from "node:timers/promises";
import type { ContentBlock } from "@modelcontextprotocol/server";
import type { Tool, Toolkit } from "../../definition.ts";
import { PIXEL, SILENCE, text } from "./content.ts";

export function toolsOf({ tool, z, ToolError }: Toolkit): Tool[] {
  const giving = (name: string, what: string, ...content: ContentBlock[]): Tool =>
    tool({ name, description: `Return ${what}.`, readOnly: true, run: () => ({ content }) });
  const note: ContentBlock = {
    type: "resource",
    resource: { uri: "test://embedded-resource", mimeType: "text/plain", text: "A note." },
  };
  return [
    giving("test_simple_text", "one block of text", text("Plain text.")),
    giving("test_image_content", "an image of one pixel", PIXEL),
    giving("test_audio_content", "a millisecond of silence", SILENCE),
    giving("test_embedded_resource", "a resource inside the result", note),
    giving(
      "test_multiple_content_types",
      "text, an image and a resource",
      text("Two things:"),
      PIXEL,
      note,
    ),
    giving("link_resource", "a link to a resource", {
      type: "resource_link",
      uri: "test://static-text",
      name: "static-text",
    }),
    tool({
      name: "echo",
      description: "Return a message as structured content.",
      input: z.object({ message: z.string().describe("Any text") }),
      output: z.object({ message: z.string() }),
      readOnly: true,
      run: (input) => input,
    }),
    tool({
      name: "add_integers",
      description: "Add two integers of any size, to see whether a client keeps every digit.",
      input: z.object({ a: z.bigint().describe("An integer"), b: z.bigint().describe("Another") }),
      output: z.object({ sum: z.bigint() }),
      readOnly: true,
      run: ({ a, b }) => ({ sum: a + b }),
    }),
    tool({
      name: "route_by_region",
      description:
        "Return a region, which over HTTP must also be sent in a Mcp-Param-Region header.",
      input: z.object({
        region: z.string().meta({ description: "Any text", "x-mcp-header": "Region" }),
      }),
      readOnly: true,
      run: (input) => input,
    }),
    tool({
      name: "json_schema_2020_12_tool",
      description: "Return a contact, whose schema uses the newer keywords of JSON Schema 2020-12.",
      input: z.object({
        name: z.string().optional().describe("Whose contact it is"),
        address: z.object({ street: z.string().optional(), city: z.string().optional() })
          .meta({ id: "address", $anchor: "addressDef" }).optional().describe("Where they live"),
        contactMethod: z.enum(["phone", "email"]).optional().describe("How to reach them"),
        phone: z.string().optional().describe("Needed if the method is phone"),
        email: z.string().optional().describe("Needed otherwise"),
      }).refine(
        (contact) => contact[contact.contactMethod ?? "email"] !== undefined,
        "The phone or the email that the method needs is missing.",
      ).meta({
        $schema: "https://json-schema.org/draft/2020-12/schema",
        allOf: [{ anyOf: [{ required: ["phone"] }, { required: ["email"] }] }],
        if: { properties: { contactMethod: { const: "phone" } }, required: ["contactMethod"] },
        then: { required: ["phone"] },
        else: { required: ["email"] },
      }),
      readOnly: true,
      run: (input) => input,
    }),
    tool({
      name: "test_error_handling",
      description: "Always fail, with a tool error that a model can read.",
      readOnly: true,
      run() {
        throw new ToolError("This tool always fails.");
      },
    }),
    tool({
      name: "test_tool_with_progress",
      description: "Report progress three times, then finish.",
      readOnly: true,
      async run(_, { progress, signal }) {
        for (const done of [0, 50, 100]) {
          await progress(done, 100);
          await sleep(50, null, { signal });
        }
        return "Finished.";
      },
    }),
    tool({
      name: "wait",
      description: "Wait in silence, to try timeouts and cancellation.",
      input: z.object({ seconds: z.number().min(0).max(3600).describe("How long") }),
      readOnly: true,
      run: ({ seconds }, { signal }) => sleep(seconds * 1000, { waited: seconds }, { signal }),
    }),
    tool({
      name: "test_streaming_elicitation",
      description: "Report progress, then ask the user whether to go on.",
      readOnly: true,
      async run(_, { progress, ask }) {
        await progress(1, 2);
        return await ask("Go on?", z.object({ ok: z.boolean() }));
      },
    }),
    tool({
      name: "test_elicitation",
      description: "Ask the user for a name and an email address.",
      input: z.object({ message: z.string().describe("What the user is told") }),
      readOnly: true,
      run: ({ message }, { ask }) =>
        ask(message, z.object({ username: z.string(), email: z.string() })),
    }),
    tool({
      name: "test_elicitation_sep1034_defaults",
      description: "Ask with a form that has a default for each kind of field.",
      readOnly: true,
      run: (_, { ask }) =>
        ask(
          "Check these values.",
          z.object({
            name: z.string().default("John Doe"),
            age: z.int().default(30),
            score: z.number().default(95.5),
            status: z.enum(["active", "inactive", "pending"]).default("active"),
            verified: z.boolean().default(true),
          }),
        ),
    }),
  ];
}
