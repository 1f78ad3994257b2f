/** An executable made of a shell script and a tar archive of Deno and the bundle. */
import { createHash } from "node:crypto";
import { run } from "./run.ts";
import { RUNTIME_FLAGS } from "./runtime-flags.cjs";

/** The archive starts here, so that the script can name its place before it is written. */
const HEADER_BYTES = 4096;

function header(id: string): string {
  const flags = RUNTIME_FLAGS.join(" ");
  return `#!/bin/sh
unpack() (
  umask 077
  PATH=/usr/bin:/bin:$PATH
  mkdir -p "$1" && [ -O "$1" ] && part=$(mktemp -d "$1/part.XXXXXX") || exit 1
  trap 'rm -rf "$part"' EXIT
  mkdir "$part/${id}" && tail -c +${HEADER_BYTES + 1} "$0" | tar -xof - -C "$part/${id}" || exit 1
  # The rename is atomic. It fails if another run got there first, which does as well.
  mv "$part/${id}" "$1/" || [ -x "$1/${id}/deno" ]
)
for cache in "\${MCPLAB_CACHE_DIR:-\${XDG_CACHE_HOME:-\${HOME:-/dev/null}/.cache}/mcplab}" "\${TMPDIR:-/tmp}/mcplab-\${USER:-cache}"; do
  if [ -O "$cache" ] && [ -x "$cache/${id}/deno" ] || unpack "$cache" 2>/dev/null; then
    export DENO_NO_UPDATE_CHECK=1 DENO_NO_PACKAGE_JSON=1 MCPLAB_LAUNCHER="$0"
    exec "$cache/${id}/deno" run --quiet ${flags} "$cache/${id}/main.js" "$@"
  fi
done
echo "error: mcplab cannot unpack itself into its cache folder." >&2
echo "Set MCPLAB_CACHE_DIR to a folder of your own with 200 MB free." >&2
exit 2
`;
}

export async function writeSelfUnpacking(bundleFolder: string, output: string): Promise<void> {
  await Deno.copyFile(Deno.execPath(), `${bundleFolder}/deno`);
  const names = [...Deno.readDirSync(bundleFolder)].map(({ name }) => name).sort();
  const hash = createHash("sha256");
  for (const name of names) {
    hash.update(name).update(await Deno.readFile(`${bundleFolder}/${name}`));
  }
  await run(["tar", "-cf", "payload.tar", ...names], { cwd: bundleFolder });
  const script = header(hash.digest("hex").slice(0, 20)).padEnd(HEADER_BYTES, "\n");
  await Deno.writeTextFile(output, script, { mode: 0o755 });
  await Deno.writeFile(output, await Deno.readFile(`${bundleFolder}/payload.tar`), {
    append: true,
  });
}
