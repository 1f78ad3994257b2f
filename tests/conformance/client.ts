/**
 * The client that the official suite starts, with a server's URL as its argument. It is a user of
 * the application: it names the server, stands in for the browser, and uses what it is offered.
 */
import type { Interaction } from "../../app/interaction.ts";
import { Settings } from "../../app/settings.ts";
import { Workspace } from "../../app/workspace.ts";
import type { Session } from "../../client/session.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { filesOf, offersSkills } from "../../protocol/skills.ts";

interface Context {
  client_id?: string;
  client_secret?: string;
  private_key_pem?: string;
  valid_jwt?: string;
  idp_issuer?: string;
  idp_client_id?: string;
  idp_id_token?: string;
  toolCalls?: { name: string; arguments: JsonObject }[];
}

const scenario = Deno.env.get("MCP_CONFORMANCE_SCENARIO") ?? "";
const context: Context = JSON.parse(Deno.env.get("MCP_CONFORMANCE_CONTEXT") ?? "{}");

async function useSkills(session: Session) {
  const { skills = [] } = await session.catalog();
  if (scenario.endsWith("no-prefetch")) return;
  // The suite takes a read of a later file as the sign that a faulty one was accepted.
  for (const { uri } of skills.flatMap(filesOf)) await session.readResource(String(uri));
}

async function useEverything(session: Session) {
  if (offersSkills(session.capabilities)) return await useSkills(session);
  const tools = await session.listTools();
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
    await session.callTool(tools.find(({ name }) => name === call.name)!, call.arguments);
  }
  for (const { uri } of await session.list("resources")) await session.readResource(uri);
  for (const { name } of await session.list("prompts")) await session.getPrompt(name, {});
}

const folder = Deno.makeTempDirSync({ prefix: "mcplab-conformance-" });
if (context.private_key_pem) Deno.writeTextFileSync(`${folder}/key.pem`, context.private_key_pem);

const unexpected = () => Promise.reject(new Error("No scenario needs a prompt."));
const interaction: Interaction = {
  notice: console.error,
  warn: console.error,
  serverOutput: console.error,
  notification() {},
  openUrl: (url) => void fetch(url).then((page) => page.text()),
  prompts: {
    elicit: unexpected,
    approve: unexpected,
    input: unexpected,
    trust: unexpected,
    sample: unexpected,
  },
};
const oauth = {
  clientId: context.client_id,
  clientSecret: context.client_secret,
  clientKey: context.private_key_pem && `${folder}/key.pem`,
  clientCredentials: scenario.startsWith("auth/client-credentials") || undefined,
  jwtBearer: context.valid_jwt ? true : undefined,
  idp: context.idp_issuer,
  idpClientId: context.idp_client_id,
  // A name that the suite expects. Nobody fetches it.
  clientMetadataUrl: "https://conformance-test.local/client-metadata.json",
};
try {
  await using workspace = new Workspace({
    settings: new Settings({
      XDG_CONFIG_HOME: folder,
      MCP_JWT: context.valid_jwt ?? "",
      MCP_ID_TOKEN: context.idp_id_token ?? "",
    }),
    interaction,
  });
  const answers = { action: "accept" as const, fields: [] };
  await useEverything(await workspace.connect({ url: Deno.args[0]!, oauth }, { answers }));
} catch (error) {
  console.error(error);
  Deno.exitCode = 1;
} finally {
  Deno.removeSync(folder, { recursive: true });
}
Deno.exit();
