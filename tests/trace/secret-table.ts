/**
 * Secrets and look-alikes, model-labelled. Each row has a value and the place where it stands.
 * The keys are made up here from parts, so that no scanner takes them for real ones.
 */
import { createHash } from "node:crypto";

/** How a server is reached, and the data of one call, which is both its arguments and its result. */
export interface Place {
  env?: Record<string, string>;
  args?: string[];
  /** What follows the host. */
  path?: string;
  headers?: Record<string, string>;
  data?: Record<string, unknown>;
}

export interface Row extends Place {
  value: string;
}

let made = 0;
const digest = (form: "hex" | "base64") => createHash("sha512").update(`${made++}`).digest(form);
const hex = (length: number) => digest("hex").slice(0, length);
const mixed = (length = 32) => digest("base64").replace(/\W/g, "").slice(0, length);
const uuid = () => [8, 4, 4, 4, 12].map(hex).join("-");
const key = (...prefix: string[]) => prefix.join("") + mixed(36);
const part = (value: object) => btoa(JSON.stringify(value)).replaceAll("=", "");
const jwt = () => [part({ alg: "HS256" }), part({ sub: hex(6) }), mixed()].join(".");
const fence = (edge: string) => `-----${edge} PRIVATE ` + "KEY-----";

/** In each template, `§` stands for the value. */
const fill = (template: string, value: string) => template.replaceAll("§", () => value);
const env = (name: string, value: string, template = "§"): Row => ({
  value,
  env: { [name]: fill(template, value) },
});
const args = (value: string, ...words: string[]): Row => ({
  value,
  args: words.map((word) => fill(word, value)),
});
const path = (value: string, template: string): Row => ({ value, path: fill(template, value) });
const header = (name: string, value: string, template = "§"): Row => ({
  value,
  headers: { [name]: fill(template, value) },
});
const data = (value: string | number, data: Record<string, unknown>): Row => ({
  value: String(value),
  data,
});
const field = (name: string, value: string | number) => data(value, { [name]: value });
const text = (value: string, template = "§") => data(value, { text: fill(template, value) });
const nested = (value: string, build: (value: string) => Record<string, unknown>) =>
  data(value, build(value));

export const SECRETS: Row[] = [
  env("GITHUB_TOKEN", key("gh", "p_")),
  env("PGPASSWORD", "Tr0ub4dor&3"),
  env("API_KEY_PROD", "lemon-tree-river"),
  env("SECRET_KEY_BASE", hex(64)),
  env("SMTP_PASS", "let me in now"),
  env("ACME", mixed()),
  env("DATABASE_URL", "pa55w0rd-x", "postgres://app:§@db/app"),
  env("SENTRY_DSN", hex(32), "https://§@o1.ingest.example/4"),
  env("WEBHOOK_URL", mixed(24), "https://hooks.example/services/T0/B0/§"),
  env("OPENAPI_MCP_HEADERS", "blue-heron-7", '{"Authorization":"Bearer §"}'),
  env("CONNECTION", "Winter2026!", "Server=db;User Id=sa;Password=§;"),
  env("MYSQL_DSN", "dsn-pw-15", "root:§@tcp(db:3306)/app"),
  args("oracle-pw-16", "--db", "jdbc:oracle:thin:scott/§@db:1521/x"),
  args("redis-pw-17", "--requirepass", "§"),
  text("xml-pw-18", "<server><password>§</password></server>"),
  env("HEROKU_API_KEY", uuid()),
  args(mixed(), "§"),
  args(hex(32), "§"),
  args(key("s", "k-proj-"), "§"),
  args(`${mixed(13)}/${mixed(7)}+${mixed(18)}`, "§"),
  args([5, 6, 4, 7].map(mixed).join("-"), "§"),
  args("short-one", "-k", "§"),
  args(mixed(20), "-t", "§"),
  args("S3cret!pw", "-p", "§"),
  args("green-door", "--header", "Authorization:Bearer §"),
  args("red-lantern", "--header=X-Api-Key: §"),
  args("amber-gate-word", "-H", "X-Gate: §"),
  args(uuid(), "--key", "§"),
  args(hex(40), "--token=§"),
  args("two words here", "--password", "§"),
  args("S3cr3tpw99", "-p§"),
  args("driver-pw-0", "app:§@db:3306/shop"),
  args("unquoted-tok", "Authorization:Bearer", "§"),
  args("curl-pass-9", "-u", "me:§"),
  args("docker-pw-1", "-e", "DB_PASSWORD=§"),
  args("redis-pw-2", "redis://:§@cache:6379"),
  args("json-key-3", "--config", '{"apiKey":"§"}'),
  args("shell-pw-4", "-c", "exec server --secret § --verbose"),
  args("quoted pw 5", "-c", "API_TOKEN='§' server"),
  args(mixed(24), "https://mcp.example/s/§/sse"),
  path(mixed(), "/s/§/mcp"),
  path(uuid(), "/mcp/§"),
  path(hex(32), "/§/sse"),
  path(key("f", "c-"), "/§/v2/mcp"),
  path("abcd1234", "/api-key/§/mcp"),
  path("query-pw-6", "/mcp?api_key=§"),
  path(mixed(20), "/mcp?profile=§"),
  path("a%2Fb%2Bc99", "/mcp?exaApiKey=§"),
  header("X-Auth-Token", "plain-tok-7"),
  header("X-Tunnel", "open-sesame-now"),
  header("X-Api-Key", "it's-quoted-8"),
  header("Cookie", mixed(24), "theme=dark; sid=§"),
  field("token", "tok-12345"),
  field("GITHUB_TOKEN", "not-key-shaped"),
  field("password", 48151623),
  field("passphrase", "correct horse battery"),
  field("botToken", `1234:${mixed()}`),
  field("client_secret", hex(40)),
  field("x-api-key", uuid()),
  field("AWS_SECRET_ACCESS_KEY", mixed(40)),
  field("STRIPE_KEY", mixed(24)),
  field("db_pass", "db-pw-nine"),
  field("credentials", mixed(24)),
  field("cookie", `sid=${mixed(16)}`),
  nested("pair-pw-ten", (value) => ({ vars: [{ name: "DB_PASSWORD", value }] })),
  nested("inner-pw-eleven", (value) => ({ password: { value } })),
  nested("argv-pw-twelve", (value) => ({ argv: ["mysql", "--password", value] })),
  nested(mixed(24), (value) => ({ api_keys: [value] })),
  text(key("gh", "s_"), "The remote uses § now."),
  text(key("s", "k-ant-api03-")),
  text(key("s", "k_live_")),
  text(key("xo", "xb-1234-")),
  text(key("gl", "pat-")),
  text("AK" + "IA" + hex(16).toUpperCase()),
  text("AI" + "za" + mixed(35)),
  text(jwt(), "Signed in: §"),
  text(mixed(64), `${fence("BEGIN")}\n§\n${fence("END")}`),
  text(mixed(16), "Invalid API key: §."),
  text("dotenv-pw", "PORT=3000\nDB_PASSWORD=§\n"),
  text("yaml-pw-13", "db:\n  password: §\n"),
  text("json-tok-14", '{"token": "§"}'),
  text("90210555", '{"password": §}'),
  text("escaped-pw", String.raw`{"body":"{\"password\":\"§\"}"}`),
  text("source-pw", "const password = '§';"),
  text(mixed(24), "curl -H 'Authorization: Bearer §' https://a.example"),
  text("mongo-pw", "mongodb+srv://app:§@cluster/db"),
  text(hex(64), "https://s3.example/o?X-Amz-Signature=§&x=1"),
  text(mixed(24), "https://maps.example/api?key=§"),
  text("fragment-tok", "https://app.example/cb#access_token=§&state=1"),
];

export const LOOK_ALIKES: Row[] = [
  env("MODEL", "claude-sonnet-4-5"),
  env("LLM", "claude-sonnet-4-5-20250929"),
  env("WEIGHTS", "Qwen3-235B-A22B-Instruct-2507"),
  env("EMBEDDINGS", "text-embedding-3-large"),
  env("GIT_COMMIT", hex(40)),
  env("AZURE_TENANT_ID", uuid()),
  env("JIRA_PROJECT_KEY", "OPS2"),
  env("SORT_KEY", "created_at"),
  env("MAX_TOKENS", "40960"),
  env("GIT_AUTHOR", "Ada Lovelace"),
  env("KEYBOARD", "de-latin1"),
  env("TOKENIZER", "cl100k_base"),
  env("AUTH_MODE", "device-code"),
  env("TOKEN_URL", "https://login.example/oauth/token"),
  env("GOOGLE_APPLICATION_CREDENTIALS", "/etc/gcp/account.json"),
  env("SINCE", "20260102T120000Z"),
  env("BUCKET", "logs-2026-eu-central-1"),
  args("@modelcontextprotocol/server-everything@2026.8.31", "§"),
  args("awslabs.s3-tables-mcp-server", "§"),
  args(`/srv/${hex(16)}/data`, "§"),
  args(`/tmp/${hex(16)}`, "--root=§"),
  args(hex(40), "--commit", "§"),
  args(uuid(), "--project-id=§"),
  args(hex(64), "ghcr.io/acme/server@sha256:§"),
  args("gpt-4o-mini-2024-07-18", "--model", "§"),
  args(hex(12), "ghcr.io/acme/server:sha-§"),
  args(hex(14), "sqlite:///tmp/§/app.db"),
  args("8080:80", "-p", "§"),
  args("streamable-http", "-t", "§"),
  args("server.pem", "--key-file", "§"),
  args("serve-all", "--no-auth", "§"),
  args("PROJ-17", "--key", "§"),
  args("git+ssh://git@code.example/acme/tools", "--from", "§"),
  args("ListRepositoryContributors", "--tool", "§"),
  path("2025-06-18", "/§/mcp"),
  path("knowledge-base-v2", "/servers/§/mcp"),
  path("repos,issues", "/mcp?toolsets=§"),
  path("gemini-2.5-flash", "/mcp?model=§"),
  field("nextPageToken", mixed()),
  field("page_token", mixed()),
  field("NextToken", mixed()),
  field("continuationToken", mixed()),
  field("syncToken", mixed()),
  field("progressToken", uuid()),
  field("nextCursor", part({ offset: 100, shard: 7 })),
  field("total_tokens", 1234567),
  field("token_count", 7654321),
  field("token_type", "Bearer"),
  field("token", "USDC"),
  field("token", `0x${hex(40)}`),
  field("eos_token", "<|endoftext|>"),
  field("key", "PROJ-1234"),
  field("key", `uploads/${hex(32)}.png`),
  field("idempotency_key", mixed()),
  field("public_key", mixed(44)),
  field("sha", hex(40)),
  field("id", uuid()),
  field("signature", "open(path: string): File"),
  field("assertion", "x equals 42"),
  field("secretName", "db-credentials"),
  field("password_changed_at", "2020-03-04"),
  field("pwd", "/home/ada/work"),
  field("has_password", "not yet"),
  text("Last use of the token: 2025-01-02"),
  field("secretary", "Grace Hopper"),
  nested("Your password.", (description) => ({
    properties: { password: { type: "string", description }, token: { type: "string" } },
    required: ["password", "token"],
  })),
  nested("login_name", (name) => ({ dependentRequired: { password: [name] } })),
  text("https://jira.example/browse?key=PROJ-1"),
  text(`https://api.example/items?pageToken=${mixed()}`),
  text(`https://code.example/acme/tools/commit/${hex(40)}`),
  text("https://a.example:8443?to=ada@example.com"),
  text(`{"next_page_token": "${mixed()}", "tokens": 12}`),
  text('{"password": {"type": "string"}}'),
  text("Password: required, at least 12 characters"),
  text("Send it as Authorization: Bearer <token>"),
  text("<key>CFBundleName</key><password>${DB_PASSWORD}</password>"),
  text("Uses Bearer authentication"),
  text("export API_KEY=your_api_key_here"),
  text("TOKEN=${GITHUB_TOKEN}"),
  text("const token = process.env.TOKEN_V2;"),
  text("password = getpass2()"),
  text("connect(user=user, password=password)"),
  text("pip install sk-learn-extras-for-everyone"),
  text("task-1234567890abcdef1234567890"),
  text(`sha512-${digest("base64")}`),
];
