import { type Command, Help } from "@commander-js/extra-typings";

const RARE_GROUP = /^(?:OAuth\b|Model, for)/;

/** Leaves the flags of OAuth and of the model that samples to `--help-all`. They are not hidden, so the shell still completes them. */
export function shortenHelp(command: Command): void {
  const hasGroup = command.options.some(({ helpGroupHeading = "" }) =>
    RARE_GROUP.test(helpGroupHeading)
  );
  if (!hasGroup) return;
  command.option("--help-all", "show this help with the OAuth flags and other rare ones")
    .on("option:help-all", () => command.configureHelp({}).help());
  if (command.name() === "login") return;
  command.configureHelp({
    formatItemList(heading, items, helper): string[] {
      if (RARE_GROUP.test(heading)) return [];
      return Help.prototype.formatItemList.call(this, heading, items, helper);
    },
  });
}
