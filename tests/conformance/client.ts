/**
 * The client that the official suite starts, with a server's URL as its argument. It is a user of
 * the commands' own code: it picks the flags, stands in for the browser, and uses what it is offered.
 */
import { oauthOf, startSession } from "../../cli/authorization.ts";
import { Invocation } from "../../cli/invocation.ts";
import { connectOptions, open } from "../../cli/target-flags.ts";
import { targetAt } from "../../cli/targets.ts";
import type { Connection } from "../../client/connection.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { MODERN_VERSION } from "../../protocol/versions.ts";

interface Context {
  client_id?: string;
  client_secret?: string;
  private_key_pem?: string;
  toolCalls?: { name: string; arguments: JsonObject }[];
}

const scenario = Deno.env.get("MCP_CONFORMANCE_SCENARIO") ?? "";
const context: Context = JSON.parse(Deno.env.get("MCP_CONFORMANCE_CONTEXT") ?? "{}");

async function useEverything(connection: Connection) {
  const tools = await connection.listTools();
  const schema = tools.find(({ name }) => name === "json_schema_2020_12_tool")?.inputSchema;
  const argumentsOf: Record<string, JsonObject> = {
    add_numbers: { a: 2, b: 3 },
    json_schema_echo: { schema },
  };
  const calls = context.toolCalls ??
    tools.map(({ name }) => ({ name, arguments: argumentsOf[name] ?? {} }));
  // These two offer tools to be looked at, which cannot be called.
  const isShown = (name: string) =>
    scenario === "json-schema-ref-no-deref" || name === "json_schema_2020_12_tool";
  for (const call of calls.filter(({ name }) => !isShown(name))) {
    await connection.callTool(tools.find(({ name }) => name === call.name)!, call.arguments);
  }
  for (const { uri } of await connection.list("resources")) await connection.readResource(uri);
  for (const { name } of await connection.list("prompts")) await connection.getPrompt(name, {});
}

const folder = Deno.makeTempDirSync({ prefix: "mcplab-conformance-" });
Deno.env.set("XDG_CONFIG_HOME", folder);
if (context.private_key_pem) Deno.writeTextFileSync(`${folder}/key.pem`, context.private_key_pem);

const flags = {
  // The suite starts every scenario at once, and may take over a second to answer the probe. In
  // `auto`, initialize would then be sent as well, which a 2026 scenario counts as a fault.
  protocol: Deno.env.get("MCP_CONFORMANCE_PROTOCOL_VERSION") === MODERN_VERSION
    ? "modern" as const
    : "auto" as const,
  answer: ["accept"],
  clientId: context.client_id,
  clientSecret: context.client_secret,
  clientKey: context.private_key_pem && `${folder}/key.pem`,
  clientCredentials: scenario.startsWith("auth/client-credentials") || undefined,
  // A name that the suite expects. Nobody fetches it.
  clientMetadataUrl: "https://conformance-test.local/client-metadata.json",
};
const invocation = new Invocation([]);
try {
  const { target, options } = oauthOf(targetAt({ url: Deno.args[0]! }, invocation, flags));
  const visit = (url: string) => void fetch(url).then((page) => page.text());
  const { authorize } = startSession({ ...options, visit }, invocation);
  const settings = connectOptions(target, invocation, flags);
  await useEverything(await open({ ...target, authorize }, invocation, settings));
} catch (error) {
  console.error(error);
  Deno.exitCode = 1;
} finally {
  await invocation.close();
  Deno.removeSync(folder, { recursive: true });
}
Deno.exit();
