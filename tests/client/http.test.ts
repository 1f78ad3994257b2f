import assert from "node:assert/strict";
import { textOf } from "../../client/content.ts";
import { parseJson } from "../../protocol/json.ts";
import { ECHO, type Era, type Incoming, plainReply, resultFor } from "../support/plain-replies.ts";
import { eventStream, httpServer } from "../support/scripted-server.ts";
import { connect, together } from "./connect.ts";

const ERAS: Record<string, Era> = { legacy: "legacy", modern: "modern" };

function sessions() {
  let count = 0;
  return (message: Incoming) =>
    Response.json(plainReply(message, "legacy"), { headers: { "mcp-session-id": `s${++count}` } });
}

Deno.test("keeps every digit, both ways, as JSON and as a stream", () =>
  together(ERAS, async (era) => {
    const big = parseJson('{"id":9007199254740993}');
    using server = httpServer({
      "tools/call": (message) => {
        const result = { content: [], structuredContent: message.params!.arguments };
        if (message.params!.name === "echo") return result;
        const stream = eventStream();
        stream.send(resultFor(message, result, era));
        stream.end();
        return stream.response;
      },
    }, era);
    await using client = await connect(server.url);
    for (const name of ["echo", "streamed"]) {
      const result = await client.callTool({ name }, big as Record<string, unknown>);
      assert.equal(JSON.stringify(result.structuredContent), '{"id":9007199254740993}');
    }
  }));

Deno.test("pages through an empty cursor, a null cursor, a loop and 200 pages", () =>
  together(
    {
      empty: [(cursor?: string) => cursor === undefined ? "" : undefined, 2, /^$/],
      null: [() => null, 1, /^$/],
      loop: [() => "again", 2, /repeats the cursor "again"/],
      many: [
        (cursor?: string) =>
          Number(cursor ?? 0) < 199 ? String(Number(cursor ?? 0) + 1) : undefined,
        200,
        /^$/,
      ],
    } as const,
    async ([next, count, said]) => {
      using server = httpServer({
        "tools/list": ({ params }) => ({
          tools: [{ ...ECHO, name: `at_${params?.cursor}` }],
          nextCursor: next(params?.cursor as string),
        }),
      }, "modern");
      await using client = await connect(server.url);
      assert.equal((await client.listTools()).length, count);
      assert.match(client.said(), said);
    },
  ));

Deno.test("lists and calls past faulty items, and names each fault", () =>
  together(ERAS, async (era) => {
    const tools = [{ name: "untyped", inputSchema: {} }, { ...ECHO, description: null }];
    const content = [{ type: "hologram" }, { type: "text", text: "hi" }];
    using server = httpServer({
      "tools/list": () => ({ tools: [...tools, { title: "x" }] }),
      "tools/call": () => ({ content }),
    }, era);
    await using client = await connect(server.url);
    assert.deepEqual((await client.catalog()).tools, tools);
    assert.deepEqual((await client.echo()).content, content);
    for (
      const fault of [
        /untyped.*inputSchema\.type/,
        /echo.*description is null/,
        /has no name/,
        /unknown type "hologram"/,
      ]
    ) {
      assert.match(client.said(), fault);
    }
    assert.equal(server.count("prompts/list") + server.count("resources/list"), 0);
  }));

Deno.test("mirrors marked arguments into headers, and keeps back a tool whose mark is invalid", async () => {
  const marked = (name: string, header: string) => ({
    name,
    inputSchema: {
      type: "object",
      properties: { region: { type: "string", "x-mcp-header": header } },
    },
  });
  using server = httpServer({
    "tools/list": () => ({ tools: [marked("good", "Region"), marked("bad", "Two Words")] }),
  }, "modern");
  await using client = await connect(server.url);
  const tools = await client.listTools();
  assert.deepEqual(tools.map(({ name }) => name), ["good"]);
  assert.match(client.said(), /bad cannot be called/);
  await client.callTool(tools[0]!, { region: "eu" });
  assert.equal(server.seen.at(-1)!.headers.get("mcp-param-region"), "eu");
});

Deno.test("a response with no reply fails without waiting, and is not sent again", () =>
  together(
    {
      "stream ends": [
        () => new Response(": bye\n\n", { headers: { "content-type": "text/event-stream" } }),
        /without a reply/,
      ],
      accepted: [() => new Response(null, { status: 202 }), /held none/],
      "500": [() => new Response("Traceback", { status: 500 }), /HTTP 500/],
      "too large": [
        () => new Response(new ReadableStream({ pull: (c) => c.enqueue(new Uint8Array(2 ** 22)) })),
        /limit of 128 MB/,
      ],
    } as const,
    async ([respond, message]) => {
      using server = httpServer({ "tools/call": respond });
      await using client = await connect(server.url);
      await assert.rejects(client.echo(), { message });
      assert.equal(server.count("tools/call"), 1);
    },
  ));

Deno.test("renews a lost session once, and ends the session with DELETE", async () => {
  let known = "s2";
  using server = httpServer({
    initialize: sessions(),
    "tools/call": (_, request) =>
      request.headers.get("mcp-session-id") === known
        ? undefined
        : new Response(null, { status: 404 }),
  });
  const client = await connect(server.url);
  assert.equal(textOf(await client.echo({ a: 1 })), '{"a":1}');
  assert.deepEqual([server.count("initialize"), server.count("tools/call")], [2, 2]);
  known = "never";
  await assert.rejects(client.echo(), { message: /404/ });
  assert.deepEqual([server.count("initialize"), server.count("tools/call")], [3, 4]);
  await client.close();
  assert.equal(
    server.seen.find(({ method }) => method === "DELETE")!.headers.get("mcp-session-id"),
    "s3",
  );
});

Deno.test("an abort reaches the server in the way of its era", () =>
  together(ERAS, async (era) => {
    const stream = eventStream();
    const stop = new AbortController();
    using server = httpServer({
      "tools/call": () => {
        stream.send({
          jsonrpc: "2.0",
          method: "notifications/message",
          params: { level: "info", data: "started" },
        });
        return stream.response;
      },
    }, era);
    const client = await connect(server.url, { onNotification: () => stop.abort() });
    await assert.rejects(client.callTool(ECHO, {}, { signal: stop.signal }), {
      code: "interrupted",
    });
    if (era === "modern") await stream.cancelled;
    await client.close();
    assert.equal(server.count("notifications/cancelled"), era === "legacy" ? 1 : 0);
    assert.match(
      JSON.stringify(client.events),
      era === "legacy"
        ? /notifications\/cancelled/
        : /tools\/call #0 is cancelled by closing its stream\. Interrupted/,
    );
  }));

Deno.test("goes on past an OK to a notification, and past a refused log level", async () => {
  using server = httpServer({
    initialize: () => ({ protocolVersion: "2025-11-25", capabilities: { tools: {}, logging: {} } }),
    "notifications/initialized": () => new Response("OK"),
    "logging/setLevel": ({ id }) =>
      Response.json({ jsonrpc: "2.0", id, error: { code: -32601, message: "Unknown" } }),
  });
  await using client = await connect(server.url, { logLevel: "debug" });
  assert.equal((await client.listTools()).length, 1);
  assert.match(client.said(), /a notification with "OK".*\n.*refused logging\/setLevel/);
});

Deno.test("the time that a person takes to answer is no timeout", async () => {
  const form = {
    message: "Name?",
    requestedSchema: { type: "object", properties: { name: { type: "string" } } },
  };
  using server = httpServer({
    "tools/call": ({ params }) =>
      params!.inputResponses ? { content: [], structuredContent: params!.inputResponses } : {
        resultType: "input_required",
        inputRequests: { who: { method: "elicitation/create", params: form } },
      },
  }, "modern");
  const answer = { action: "accept", content: { name: "Ada" } } as const;
  await using client = await connect(server.url, {
    timeoutMs: 1000,
    elicit: () => new Promise((resolve) => setTimeout(resolve, 1200, answer)),
  });
  assert.deepEqual((await client.echo()).structuredContent, { who: answer });
});

Deno.test("says so when fetch refuses a port without trying it", async () => {
  await assert.rejects(connect("http://127.0.0.1:1/mcp"), {
    code: "unreachable",
    message: /reserves that port/,
  });
});

Deno.test("a call is not sent again after an error that may have followed its run", () =>
  together(
    {
      "-32020 from a 2025 tool": ["legacy", 200, -32020, (id: unknown) => id],
      "404 with its id as a string": ["legacy", 404, 1, String],
    } as const,
    async ([era, status, code, idOf]) => {
      using server = httpServer({
        initialize: sessions(),
        "tools/call": ({ id }) =>
          Response.json({ jsonrpc: "2.0", id: idOf(id), error: { code, message: "Own" } }, {
            status,
          }),
      }, era);
      await using client = await connect(server.url);
      await assert.rejects(client.echo(), { message: /Own/ });
      assert.equal(server.count("tools/call"), 1);
    },
  ));

Deno.test("a call that is cancelled while its session is renewed never runs", async () => {
  const stop = new AbortController();
  const open = sessions();
  using server = httpServer({
    initialize: (message) => (server.count("initialize") > 1 && stop.abort(), open(message)),
    "tools/call": (_, { headers }) =>
      headers.get("mcp-session-id") === "s1" ? new Response(null, { status: 404 }) : undefined,
  });
  await using client = await connect(server.url);
  await assert.rejects(client.callTool(ECHO, { n: 1 }, stop), { code: "interrupted" });
  await client.echo({ n: 2 });
  const calls = server.seen.filter(({ method, headers }) =>
    method === "tools/call" && headers.get("mcp-session-id") === "s2"
  );
  assert.deepEqual(calls.map(({ message }) => message.params!.arguments), [{ n: 2 }]);
});

Deno.test("a renewal that is refused gives the server's reason, and is tried again", async () => {
  const open = sessions();
  using server = httpServer({
    initialize: (message) =>
      server.count("initialize") === 2
        ? Response.json({
          jsonrpc: "2.0",
          id: message.id,
          error: { code: 1, message: "Warming up" },
        })
        : open(message),
    "tools/call": (_, { headers }) =>
      headers.get("mcp-session-id") === "s1" ? new Response(null, { status: 404 }) : undefined,
  });
  await using client = await connect(server.url);
  await assert.rejects(client.echo(), { message: /Warming up/ });
  assert.equal(textOf(await client.echo()), "{}");
});
