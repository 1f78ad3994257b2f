import assert from "node:assert/strict";
import { checkWritable, replaceFile } from "../../system/new-file.ts";
import { scratch } from "../support/process.ts";

const posix = { ignore: Deno.build.os === "windows" };
const overwrite = true;
const namesIn = (folder: string) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();

function* breakingOff() {
  yield "half";
  throw new Error("No space left on device (os error 28)");
}

Deno.test("a failed write leaves the old file, and no new one", () => {
  const folder = scratch({ old: "old" });
  for (const [name, overwrite] of [["old", true], ["new", true], ["new", false]] as const) {
    assert.throws(() => replaceFile(`${folder}/${name}`, breakingOff(), { overwrite }), /no space/);
    checkWritable(`${folder}/${name}`, { overwrite });
  }
  assert.throws(() => replaceFile(`${folder}/old`, "new", { overwrite: false }), /exists already/);
  assert.throws(() => replaceFile(folder, "new", { overwrite }), /Cannot write/);
  assert.throws(() => replaceFile(`${folder}/sub/`, "new", { overwrite }), /names a folder/);
  assert.deepEqual([namesIn(folder), Deno.readTextFileSync(`${folder}/old`)], [["old"], "old"]);
});

Deno.test("links stay links, and a file keeps its mode unless one is given", posix, () => {
  const folder = scratch({ "deep/real": "old" });
  Deno.chmodSync(`${folder}/deep/real`, 0o764);
  const links = { link: "deep/real", dangling: "deep/made", loop: "loop" };
  for (const [name, to] of Object.entries(links)) Deno.symlinkSync(to, `${folder}/${name}`);
  const mode = () => Deno.statSync(`${folder}/deep/real`).mode! & 0o777;
  for (const name of ["link", "dangling"] as const) {
    replaceFile(`${folder}/${name}`, name, { overwrite });
    assert.equal(Deno.readTextFileSync(`${folder}/${links[name]}`), name);
  }
  assert.equal(mode(), 0o764);
  replaceFile(`${folder}/link`, "", { overwrite, mode: 0o600 });
  assert.equal(mode(), 0o600);
  assert.throws(() => replaceFile(`${folder}/loop`, "", { overwrite }), /symbolic links/);
});

Deno.test("a pipe is written to, and stays a pipe", posix, async () => {
  const pipe = `${scratch()}/pipe`;
  await new Deno.Command("mkfifo", { args: [pipe] }).output();
  checkWritable(pipe, { overwrite: false });
  const reader = new Deno.Command("cat", { args: [pipe], stdout: "piped" }).spawn();
  replaceFile(pipe, "through", { overwrite: false });
  assert.equal(await reader.stdout.text(), "through");
  assert((await reader.status).success && Deno.statSync(pipe).isFifo);
});

Deno.test("a read-only file or folder is refused", { ignore: !Deno.uid() }, () => {
  const folder = scratch({ locked: "old", "shut/open": "old" });
  Deno.chmodSync(`${folder}/locked`, 0o444);
  Deno.chmodSync(`${folder}/shut`, 0o555);
  try {
    assert.throws(() => replaceFile(`${folder}/locked`, "", { overwrite }), /permission denied/);
    assert.throws(() => replaceFile(`${folder}/shut/open`, "", { overwrite }), /its folder is not/);
  } finally {
    Deno.chmodSync(`${folder}/shut`, 0o755);
  }
});
