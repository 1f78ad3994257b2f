/**
 * A loopback port that refuses connections. It is the near end of a connection of our own, so no
 * other test can start to listen there meanwhile.
 */
export async function closedPort() {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const [near, far] = await Promise.all([
    Deno.connect({ hostname: "127.0.0.1", port: listener.addr.port }),
    listener.accept(),
  ]);
  listener.close();
  return {
    address: `127.0.0.1:${near.localAddr.port}`,
    [Symbol.dispose]: () => (near.close(), far.close()),
  };
}
