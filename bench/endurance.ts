/** `serve` under a long mixed load, and then under clients that leave without a word. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { QUICK, times } from "./measure.ts";
import { listening, mcplab, serverModule } from "./programs.ts";
import { legacy, modern, type Post, post, type Wire } from "./requests.ts";
import { figure, printTable } from "./table.ts";

const CONNECTIONS = 64;
const [CALLS, SESSIONS, LEAVERS] = QUICK ? [20_000, 1500, 100] : [300_000, 10_000, 2000];
/** Held open all at once, so it stays under the usual limit of 1,024 descriptors. */
const STALLERS = QUICK ? 50 : 500;
const LOOP_SECONDS = 300;
/** The server gives a body 30 s. */
const STALL_SECONDS = 40;

type Job = (n: number, client: Deno.HttpClient) => Promise<unknown>;

/** Does `count` jobs on all the connections. The first failure stops them, and so does time. */
async function inParallel(
  count: number,
  job: (n: number, caller: number) => Promise<unknown>,
): Promise<void> {
  const deadline = performance.now() + LOOP_SECONDS * 1000;
  let next = 0;
  await Promise.all(times(CONNECTIONS, async (caller) => {
    try {
      while (next < count) {
        assert.ok(performance.now() < deadline, `Only ${next} of ${count} in ${LOOP_SECONDS} s.`);
        await job(next++, caller);
      }
    } finally {
      next = count;
    }
  }));
}

/** Of each 100 requests. The resource takes the SDK's path, and the tools the direct one. */
const MIX = Object.entries({ echo: 70, later: 10, stream: 8, refuse: 5, list: 5, read: 2 })
  .flatMap(([kind, share]) => times(share, () => kind));

/** Ids repeat from caller to caller, as real ones do, so only the tag tells whose a reply is. */
async function exchange(
  send: (request: Post) => ReturnType<typeof post>,
  wire: Wire,
  { kind, id, tag }: { kind: string; id: number; tag: string },
): Promise<void> {
  const _meta = kind === "stream" ? { progressToken: id } : undefined;
  const { messages, result } = await send(
    kind === "list"
      ? wire(id, "tools/list")
      : kind === "read"
      ? wire(id, "resources/read", { uri: `echo://${tag}` })
      : wire(id, "tools/call", { name: kind, arguments: { tag }, _meta }),
  );
  const named = result?.structuredContent?.tag ?? (result?.contents ?? result?.content)?.[0]?.text;
  const isRight = messages.at(-1)?.id === id &&
    (kind === "list" ? result?.tools?.[0].name === "echo" : named === tag) &&
    Boolean(result.isError) === (kind === "refuse") &&
    (kind === "stream" ? messages[0].params?.message === tag : messages.length === 1);
  if (!isRight) throw new Error(`${kind} ${id} of ${tag} got ${JSON.stringify(messages)}`);
}

async function mixedLoad(url: string): Promise<void> {
  using clients = new DisposableStack();
  const callers = await Promise.all(times(CONNECTIONS, async (n) => {
    const client = clients.use(Deno.createHttpClient({ poolMaxIdlePerHost: 1 }));
    return { client, wire: n % 2 ? modern : await legacy(url, client), id: 0 };
  }));
  await inParallel(CALLS, async (n, number) => {
    const caller = callers[number]!;
    // 37 is prime to 100, so the kinds are shuffled and keep their shares.
    const call = { kind: MIX[n * 37 % 100]!, id: ++caller.id, tag: `caller-${number}-call-${n}` };
    await exchange((request) => post(url, request, caller.client), caller.wire, call);
  });
}

/** Sends a request on a connection of its own, but for the last `withheld` bytes. */
async function sendRaw(url: string, { headers, body }: Post, withheld = 0): Promise<Deno.Conn> {
  const { hostname, port, host, pathname } = new URL(url);
  const fields = Object.entries({ host, ...headers, "content-length": body.length + withheld });
  const head = fields.map((field) => `${field.join(": ")}\r\n`).join("");
  const connection = await Deno.connect({ hostname, port: Number(port) });
  const text = `${body ? "POST" : "GET"} ${pathname} HTTP/1.1\r\n${head}\r\n${body}`;
  await connection.write(new TextEncoder().encode(text));
  return connection;
}

/** Closes the connection as soon as a reply with `status` has begun. */
async function leaveAfter(status: number, connection: Deno.Conn): Promise<void> {
  const timer = setTimeout(() => connection.close(), STALL_SECONDS * 1000);
  const bytes = new Uint8Array(200);
  await connection.read(bytes).finally(() => clearTimeout(timer));
  connection.close();
  assert.match(new TextDecoder().decode(bytes), new RegExp(`^HTTP/1.1 ${status}`));
}

export default async function endurance(): Promise<void> {
  await using server = await listening(mcplab("serve", serverModule("echo"), "--port", "0"));
  const { url, memory, descriptors } = server;
  const wait = modern(1, "tools/call", { name: "wait", _meta: { progressToken: 1 } });
  const listen = modern(1, "subscriptions/listen", { notifications: { toolsListChanged: true } });
  const vanish = async (request: Post): Promise<void> =>
    leaveAfter(200, await sendRaw(url, request));
  const unfinished = (n: number): Promise<Deno.Conn> => sendRaw(url, wait, n % 2 ? 10 : 1_000_000);
  const rows: string[][] = [];
  const note = async (label: string): Promise<void> => {
    await sleep(1000);
    using client = Deno.createHttpClient({});
    rows.push([label, figure(memory("VmRSS"), " MB"), figure(descriptors())]);
    const { result } = await post(url, modern(1, "tools/call", { name: "waiting" }), client);
    assert.equal(result.structuredContent.waiting, 0, `${label}: calls outlived their callers.`);
  };
  const suffer = async (
    count: number,
    label: string,
    job: Job,
  ): Promise<void> => {
    // Closed before the count, or its idle connections would pass for the server's leak.
    const client = Deno.createHttpClient({});
    await inParallel(count, (n) => job(n, client)).finally(() => client.close());
    await note(`${figure(count)} ${label}`);
  };

  await note("The start");
  await mixedLoad(url);
  await note(`${figure(CALLS)} mixed requests on ${CONNECTIONS} connections`);
  const departures: Job[] = [
    () => vanish(wait),
    () => vanish(listen),
    async (_, client) => vanish({ ...(await legacy(url, client))(1, "ping"), body: "" }),
    async (n) => (await unfinished(n)).close(),
  ];
  await suffer(
    LEAVERS * departures.length,
    "clients vanish from a call, a stream or a body",
    (n, client) => departures[Math.floor(n / LEAVERS)]!(n, client),
  );
  await suffer(SESSIONS, "sessions are abandoned", async (n, client) => {
    const call = { kind: n % 4 ? "echo" : "read", id: 1, tag: `session-${n}` };
    await exchange((request) => post(url, request, client), await legacy(url, client), call);
  });
  await Promise.all(times(STALLERS, async (n) => leaveAfter(408, await unfinished(n))));
  await note(`${STALLERS} bodies stall until the server refuses them`);
  printTable(
    "One `serve` process goes through each of these in turn. Every reply must be its caller's " +
      "own, and no call may outlive its caller.",
    ["After", "Memory held", "Descriptors"],
    rows,
  );
}
