/** In the style of a container server: things go by free names, and writes are single verbs. */
import type { Toolkit } from "../../../server/definition.ts";
import { text } from "./text.ts";

export default ({ tool, z }: Toolkit) => {
  const read = (name: string, description: string, input: object, result: unknown) =>
    tool({
      name,
      description,
      input: z.object({ ...input }),
      readOnly: true,
      run: () => text(result),
    });
  const write = (name: string, description: string, input: object) =>
    tool({ name, description, input: z.object({ ...input }), run: () => text("Done.") });
  const container = z.string().describe("The container's name");
  return {
    name: "containers",
    tools: [
      read("list_containers", "List containers.", { all: z.boolean().optional() }, [
        { name: "web", state: "running" },
        { name: "redis", state: "running" },
      ]),
      read("list_images", "List the local images.", {}, ["nginx:1.27", "redis:7"]),
      read("get_logs", "Fetch the logs of a container.", {
        container,
        lines: z.int().optional().describe("How many of the last lines"),
      }, "ready"),
      read("get_stats", "CPU and memory use of a container.", { container }, {
        cpu: 3,
        memory_mb: 80,
      }),
      write("stop_container", "Stop a running container.", { container }),
      write("restart_container", "Restart a container.", { container }),
      write("remove_container", "Remove a container.", {
        container,
        force: z.boolean().optional(),
      }),
      write("pull_image", "Pull an image from a registry.", { image: z.string() }),
      write("prune_volumes", "Remove all unused volumes.", {}),
    ],
  };
};
