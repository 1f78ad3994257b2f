/** How to start each program's web page, and where things are on it. */
import { inspector } from "../peers.ts";
import { announcing, mcplab, type Running } from "../programs.ts";
import type { Spot } from "./screen.ts";

export interface FrontEnd {
  name: string;
  launch(server: string[]): Promise<Running & { url: string }>;
  /** What must be clicked before the catalog shows. */
  toCatalog: Spot[];
  /** What says that the catalog has this many tools. */
  count(tools: number): Spot;
  run: Spot;
  // The rest are selectors.
  tool: string;
  search: string;
  key: string;
  result: string;
}

export const WORKBENCH: FrontEnd = {
  name: "mcplab",
  launch: (server) =>
    announcing(
      mcplab("ui", "--no-open", "--port", "0", "--", ...server),
      "stderr",
      /http:\S+#secret=\w+(?=\s)/,
    ),
  toCatalog: [],
  count: (tools) => [`#catalog-search[placeholder^="Search ${tools} item"]`],
  run: ["form.item button[type=submit]", "Run"],
  tool: ".catalog .entry",
  search: "#catalog-search",
  key: "form.item :is(input, textarea)",
  result: ".result-view [role=treeitem]",
};

/** Inspector takes no port 0 for its page. */
function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

export async function inspectorPage(): Promise<FrontEnd> {
  const command = await inspector();
  const settings = [
    "HOST=127.0.0.1",
    "MCP_SANDBOX_PORT=0",
    "MCP_APP_ORIGIN_PORT=0",
    "MCP_AUTO_OPEN_ENABLED=false",
    // It would otherwise open the machine's keychain.
    "MCP_INSPECTOR_SECRET_STORE=memory",
  ];
  return {
    name: "Inspector 2.19",
    launch: (server) =>
      announcing(
        ["env", ...settings, `CLIENT_PORT=${freePort()}`, ...command, "--web", ...server],
        "stdout",
        /http:\S+_TOKEN=\w+(?=\s)/,
      ),
    toCatalog: [["main .mantine-Switch-track"], ["header label", "Tools"]],
    count: (tools) => ["main h2", `Tools (${tools})`],
    run: ["main button:not(.list-item)", "Execute Tool"],
    tool: "main .list-item",
    search: 'input[placeholder="Search tools..."]',
    key: 'main .mantine-InputWrapper-root:has([aria-label="Enlarge key"]) input',
    result: "main .ace_string",
  };
}
