import type { CommandUnknownOpts } from "@commander-js/extra-typings";

/** Commander keeps the last value of a flag in silence. Only a flag whose values make a list may repeat. */
export function refuseRepeatedFlags(command: CommandUnknownOpts): void {
  for (const option of command.options.filter(({ required, optional }) => required || optional)) {
    let count = 0;
    command.on(`option:${option.name()}`, () => {
      if (++count === 1 || Array.isArray(command.getOptionValue(option.attributeName()))) return;
      command.error(`${option.long} takes one value, and is given twice.`);
    });
  }
  command.commands.forEach(refuseRepeatedFlags);
}
