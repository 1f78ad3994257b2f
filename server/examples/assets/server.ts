/** An IT inventory. "No such user" is an answer, not an error: it comes back as `found: false`. */
import { join } from "node:path";
import { readTextFile } from "../../../system/text-file.ts";
import type { ServerDefinition, Toolkit } from "../../definition.ts";
import type { Inventory } from "./inventory.ts";
import devicesCsv from "./devices.csv" with { type: "text" };
import usersCsv from "./users.csv" with { type: "text" };

const MAX_CANDIDATES = 20;

async function load(folder: string | undefined): Promise<Inventory> {
  const { readInventory } = await import("./inventory.ts");
  const file = (name: string, builtIn: string): { path: string; text: string } => {
    if (folder === undefined) return { path: name, text: builtIn };
    const path = join(folder, name);
    return { path, text: readTextFile(path) };
  };
  return readInventory(file("users.csv", usersCsv), file("devices.csv", devicesCsv));
}

export default async (
  { tool, z }: Toolkit,
  options: { data?: string } = {},
): Promise<ServerDefinition> => {
  // The built-in data waits for the first call; a user's own is checked before serving.
  let loading: Promise<Inventory> | undefined;
  const inventory = (): Promise<Inventory> => loading ??= load(options.data);
  if (options.data !== undefined) await inventory();

  const user = z.object({
    user_id: z.string().describe("The user's id."),
    name: z.string().describe("The user's full name."),
    department: z.string().describe("The department that the user works in."),
  });
  const device = z.object({
    device_id: z.string().describe("The device's id, as on its asset tag."),
    model: z.string().describe("The make and model."),
    type: z.string().optional().describe("The kind of device, such as laptop or phone."),
    details: z.record(z.string(), z.string()).optional()
      .describe("Whatever else the inventory records, by column name."),
  });
  const byUserId = z.object({
    user_id: z.string().min(1).describe("The user's id, as find_user gives it."),
  });
  const userFound = z.boolean().describe("Whether a user has this id.");

  return {
    name: "assets",
    instructions: "The company's IT inventory. To go from a person's name to their devices, " +
      "call find_user, then find_devices_for_user. `found: false` is a final answer: do not retry.",
    tools: [
      tool({
        name: "find_user",
        title: "Find a user by name",
        description: "Find a person by name and get their user id and department. " +
          "Case, accents and word order do not matter. A name that fits several people " +
          "gives `found: false` and the candidates to choose from.",
        input: z.object({
          name: z.string().min(1).describe("The person's full name, or a first or last name."),
        }),
        output: z.object({
          found: z.boolean().describe("Whether exactly one person fits the name."),
          ...user.partial().shape,
          name: z.string().describe("The user's full name if found, else the name asked for."),
          candidates: z.array(user).optional()
            .describe(`The people who fit, if there are several: at most ${MAX_CANDIDATES}.`),
          candidate_count: z.int().optional().describe("How many people fit, if several do."),
        }),
        readOnly: true,
        openWorld: false,
        async run({ name }) {
          const fits = (await inventory()).usersNamed(name);
          if (fits.length === 0) return { found: false, name };
          if (fits.length === 1) return { found: true, ...fits[0]! };
          const candidates = fits.slice(0, MAX_CANDIDATES);
          return { found: false, name, candidates, candidate_count: fits.length };
        },
      }),
      tool({
        name: "get_user",
        title: "Get a user by id",
        description: "Get the name and department of one user, by user id.",
        input: byUserId,
        output: z.object({
          found: userFound,
          ...user.partial().shape,
          user_id: user.shape.user_id,
        }),
        readOnly: true,
        openWorld: false,
        async run({ user_id }) {
          const found = (await inventory()).user(user_id);
          return found ? { found: true, ...found } : { found: false, user_id };
        },
      }),
      tool({
        name: "get_device",
        title: "Get a device by id",
        description: "Get the details of one device, by device id: its model, its type " +
          "and who has it.",
        input: z.object({
          device_id: z.string().min(1).describe("The id on the asset tag, such as AB-0000."),
        }),
        output: z.object({
          found: z.boolean().describe("Whether a device has this id."),
          ...device.partial().shape,
          device_id: device.shape.device_id,
          user_id: z.string().optional().describe("The id of its user. Absent if it has none."),
          user_name: z.string().optional()
            .describe("That user's full name. Absent if the inventory does not list the user."),
        }),
        readOnly: true,
        openWorld: false,
        async run({ device_id }) {
          const assets = await inventory();
          const found = assets.device(device_id);
          if (!found) return { found: false, device_id };
          const holder = assets.user(found.user_id ?? "");
          return { found: true, ...found, ...(holder && { user_name: holder.name }) };
        },
      }),
      tool({
        name: "find_devices_for_user",
        title: "List a user's devices",
        description: "List the devices assigned to a user: which laptop, phone, monitor, tablet " +
          "or other computer equipment that person has.",
        input: byUserId,
        output: z.object({
          found: userFound,
          user_id: user.shape.user_id,
          devices: z.array(device).describe("The devices assigned to the user. It may be empty."),
        }),
        readOnly: true,
        openWorld: false,
        async run({ user_id }) {
          const assets = await inventory();
          const found = assets.user(user_id);
          if (!found) return { found: false, user_id, devices: [] };
          const devices = assets.devicesOf(found).map(({ user_id: _, ...rest }) => rest);
          return { found: true, user_id: found.user_id, devices };
        },
      }),
    ],
  };
};
