// Node's own module as an npm package, which is bundled and so need not be loaded. It lacks Windows.
import posix from "path-browserify";

// The package would ask `process` for the working folder, and that is slow to load too.
const absolute = (...parts) =>
  parts.some(posix.isAbsolute) ? posix.resolve(...parts) : posix.resolve(Deno.cwd(), ...parts);

const path = Deno.build.os === "windows" ? process.getBuiltinModule("node:path") : {
  ...posix,
  resolve: absolute,
  relative: (from, to) => posix.relative(absolute(from), absolute(to)),
};

export default path;
export const { basename, delimiter, dirname, extname, isAbsolute, join, relative, resolve, sep } =
  path;
