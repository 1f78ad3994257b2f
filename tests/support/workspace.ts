/** The application with no terminal. */
import type { Interaction } from "../../app/interaction.ts";
import { Settings } from "../../app/settings.ts";
import { Workspace } from "../../app/workspace.ts";
import type { Trace } from "../../trace/trace.ts";
import { testEnv } from "./process.ts";

/** `said` gathers all that the user would be shown. */
export function workspaceWith(
  given: Partial<Interaction> = {},
  options: { env?: Record<string, string>; trace?: Trace; folder?: string } = {},
) {
  const said: string[] = [];
  const say = (text: string) => void said.push(text);
  const workspace = new Workspace({
    settings: new Settings(testEnv(options.env), options.folder),
    trace: options.trace,
    interaction: {
      notice: say,
      warn: say,
      serverOutput: say,
      notification: say,
      openUrl: say,
      ...given,
    },
  });
  return Object.assign(workspace, { said });
}
