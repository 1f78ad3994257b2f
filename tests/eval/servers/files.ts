/** In the style of a file server: tools that differ by a word, and all take a path. */
import type { Toolkit } from "../../../server/definition.ts";
import { text } from "./text.ts";

export default ({ tool, z }: Toolkit) => {
  const path = z.string();
  return {
    name: "files",
    tools: [
      tool({
        name: "read_file",
        description: "Read the contents of a file as text.",
        input: z.object({
          path,
          head: z.int().optional().describe("Return only the first N lines"),
          tail: z.int().optional().describe("Return only the last N lines"),
        }),
        readOnly: true,
        run: () => text("Water the ferns."),
      }),
      tool({
        name: "write_file",
        description: "Create a new file or overwrite an existing file with new content.",
        input: z.object({ path, content: z.string() }),
        run: () => text("Written."),
      }),
      tool({
        name: "edit_file",
        description: "Make line-based edits to a text file. Each edit replaces exact lines.",
        input: z.object({
          path,
          edits: z.array(z.object({
            oldText: z.string().describe("Text to search for"),
            newText: z.string().describe("Text to replace with"),
          })),
          dryRun: z.boolean().default(false),
        }),
        run: () => text("Edited."),
      }),
      tool({
        name: "list_directory",
        description: "List the files and directories in a path.",
        input: z.object({ path }),
        readOnly: true,
        run: () => text("[FILE] faq.md\n[FILE] guide.md"),
      }),
      tool({
        name: "create_directory",
        description: "Create a directory, with its parents.",
        input: z.object({ path }),
        run: () => text("Created."),
      }),
      tool({
        name: "move_file",
        description: "Move or rename a file or directory.",
        input: z.object({ source: path, destination: path }),
        run: () => text("Moved."),
      }),
      tool({
        name: "delete_file",
        description: "Delete a file.",
        input: z.object({ path }),
        run: () => text("Deleted."),
      }),
      tool({
        name: "get_file_info",
        description: "Get the size, permissions and last modified time of a file.",
        input: z.object({ path }),
        readOnly: true,
        run: () => text("size: 17\nmodified: 2027-01-02\npermissions: 644"),
      }),
    ],
  };
};
