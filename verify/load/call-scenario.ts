import type { ToolInfo } from "../../client/catalog.ts";
import { textOf } from "../../client/content.ts";
import type { Session } from "../../client/session.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { checkOutput } from "../test/requests.ts";
import { StepFailure } from "../test/result.ts";
import { cycle, type Scenario } from "./scenario.ts";

/** One call, with each of `argumentSets` in turn. They have been validated. */
export function callScenario(
  sessions: Session[],
  info: ToolInfo,
  argumentSets: JsonObject[],
): Scenario {
  const nextArguments = cycle(argumentSets);
  const calls = sessions.map((server) => async (): Promise<void> => {
    const result = await server.callTool(info, nextArguments()!);
    if (result.isError !== true) return await checkOutput({ info, server }, result, []);
    const actual = textOf(result) || result.structuredContent;
    throw new StepFailure([], "The tool reported an error.", { actual, kind: "tool" });
  });
  return { weight: 1, steps: [{ name: `call ${info.name}` }], begin: (session) => calls[session]! };
}
