/** One tool's call as the work of a load run. */
import { inputSchemaOf, type ToolInfo } from "../../client/catalog.ts";
import { Failure, usage } from "../../failure.ts";
import type { JsonObject } from "../../protocol/json.ts";
import type { OnSkipped } from "../../schema/violation.ts";
import { shapeOf } from "../../schema/shape.ts";
import { sleep } from "../../system/timers.ts";
import type { Target } from "../../transport/target.ts";
import { callScenario } from "../../verify/load/call-scenario.ts";
import type { Work } from "../../verify/load/scenario.ts";
import { argumentsFor, findTool, type GivenArguments } from "../calls/calls.ts";
import { readDataFile } from "../data-file.ts";
import { type Opening, openMore } from "./opening.ts";

export interface CallSubject {
  target: Target;
  tool: string;
  given: GivenArguments;
}

const ROWS_PER_TURN = 5000;

/** The arguments of each row, typed and validated before any is sent. */
async function argumentSets(
  { workspace }: Opening,
  path: string,
  tool: ToolInfo,
  given: GivenArguments,
  onSkipped: OnSkipped,
): Promise<JsonObject[]> {
  const schema = inputSchemaOf(tool);
  const { properties, required, extra } = shapeOf(schema);
  const { whole = {}, assignments = [], validate } = given;
  const fixed = new Set([...Object.keys(whole), ...assignments.map(({ key }) => key)]);
  const isFlat = (name: string): boolean =>
    !shapeOf(properties.get(name), schema).types.some((type) => /object|array/.test(type));
  const isOpen = validate === false || extra !== undefined;
  const { isText, rows } = readDataFile(path, {
    required: validate === false ? [] : required.filter((name) => !fixed.has(name) && isFlat(name)),
    optional: [...properties.keys()],
  }, workspace.warn);
  const isArgument = (column: string): boolean =>
    isOpen || properties.has(column) || properties.has(column.split(/[.[]/)[0]!);
  const columns = isText ? Object.keys(rows[0]!.values) : [];
  const others = new Set(columns.filter((column) => !isArgument(column)));
  if (others.size > 0) {
    const names = [...others].join(", ");
    workspace.warn(`These columns are not arguments of ${tool.name}, and are not sent: ${names}.`);
  }
  const sets: JsonObject[] = [];
  for (const { place, values } of rows) {
    // Ctrl-C needs a turn of the event loop.
    if (sets.length % ROWS_PER_TURN === 0) await sleep(0, workspace.signal);
    const twice = Object.keys(values).find((key) => fixed.has(key));
    if (twice !== undefined) {
      throw usage(
        `${twice} is given both as an argument and in ${path}.`,
        "Leave one of them out.",
      );
    }
    // An empty cell is an argument that is left out.
    const cells = Object.entries(isText ? values : {})
      .flatMap(([key, text]) => text === "" || others.has(key) ? [] : [{ key, text: `${text}` }]);
    const own = {
      whole: isText ? whole : { ...whole, ...values },
      assignments: [...assignments, ...cells],
      validate,
    };
    sets.push(
      await argumentsFor(tool.name, schema, own, onSkipped).catch((error) => {
        throw error instanceof Failure
          ? new Failure(error.code, `${place}: ${error.message}`, error)
          : error;
      }),
    );
  }
  return sets;
}

export async function callWork(
  { target, tool, given }: CallSubject,
  opening: Opening,
): Promise<Work> {
  const { workspace, plan, connect, data, checkTool } = opening;
  const server = await workspace.open(target, connect);
  const info = await findTool(server, tool, given);
  checkTool({ info, server });
  const onSkipped = server.onSkipped(tool, "input");
  const sets = data === undefined
    ? [await argumentsFor(tool, inputSchemaOf(info), given, onSkipped)]
    : await argumentSets(opening, data, info, given, onSkipped);
  const others = await openMore(plan.sessions - 1, async () => {
    const session = await workspace.open(target, connect);
    // The list tells a session which arguments go into headers.
    await session.listTools();
    return session;
  });
  const sessions = [server, ...others];
  return {
    subject: tool,
    scenarios: [callScenario(sessions, info, sets)],
    sessions,
  };
}
