/** In the style of a time server: values in a notation that questions seldom use. */
import type { Toolkit } from "../../../server/definition.ts";
import { text } from "./text.ts";

export default ({ tool, z }: Toolkit) => {
  const zone = z.string().describe("IANA timezone name, e.g. 'America/New_York'");
  return {
    name: "clock",
    tools: [
      tool({
        name: "get_current_time",
        description: "Get the current time in a timezone",
        input: z.object({ timezone: zone }),
        readOnly: true,
        run: ({ timezone }) => text({ timezone, datetime: "2027-01-02T09:30:00" }),
      }),
      tool({
        name: "convert_time",
        description: "Convert a time between timezones",
        input: z.object({
          source_timezone: zone,
          time: z.string().describe("Time to convert in 24-hour format (HH:MM)"),
          target_timezone: zone,
        }),
        readOnly: true,
        run: () => text({ time_difference: "+8h" }),
      }),
    ],
  };
};
