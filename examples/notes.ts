// A server module to copy. Try it with: mcplab serve ./notes.ts --watch
// The import is for your editor alone, and is never loaded.
import type { ServerModule } from "../mod.ts";

const notes = new Map([["Welcome", "Notes live in memory until the server stops."]]);
const titlesFrom = (typed: string) => notes.keys().filter((title) => title.startsWith(typed));

const server: ServerModule = ({ tool, resource, prompt, z, ToolError }) => {
  const title = z.string().trim().min(1).describe("The title of the note, exactly as it was saved");
  return {
    name: "notes",
    version: "1.0.0",
    instructions: "Keeps short notes by title.",
    tools: [
      tool({
        name: "get_note",
        description:
          "Read a note by its title. If there is none, the result lists the titles there are.",
        input: z.object({ title }),
        output: z.object({
          found: z.boolean(),
          text: z.string().optional(),
          titles: z.array(z.string()).optional(),
        }),
        readOnly: true,
        // "No such note" is an answer, not an error.
        run: ({ title }) =>
          notes.has(title)
            ? { found: true, text: notes.get(title) }
            : { found: false, titles: [...notes.keys()] },
      }),
      tool({
        name: "save_note",
        description: "Save a note. The user is asked before an existing one is replaced.",
        input: z.object({ title, text: z.string().max(10_000).describe("What the note says") }),
        output: z.object({ saved: z.boolean() }),
        idempotent: true,
        async run({ title, text }, { ask }) {
          // Ask first: `run` starts again from its top once the answer is there.
          if (notes.has(title)) {
            const answer = await ask(
              `Replace the note "${title}"?`,
              z.object({ replace: z.boolean() }),
            );
            if (answer.action !== "accept" || !answer.values.replace) return { saved: false };
          } else if (notes.size >= 1000) {
            // The caller sees the message of a ToolError. Any other error goes to the log alone.
            throw new ToolError("The notebook is full. Replace a note instead.");
          }
          notes.set(title, text);
          return { saved: true };
        },
      }),
      tool({
        name: "count_words",
        description: "Count the words in all notes.",
        output: z.object({ words: z.int() }),
        readOnly: true,
        async run(_, { signal, progress }) {
          let words = 0;
          for (const [index, text] of [...notes.values()].entries()) {
            signal.throwIfAborted();
            words += text.match(/\S+/g)?.length ?? 0;
            await progress(index + 1, notes.size);
          }
          return { words };
        },
      }),
    ],
    resources: [
      resource({
        uri: "notes://titles",
        name: "titles",
        description: "The title of each note, one a line.",
        mimeType: "text/plain",
        read: () => [...notes.keys()].join("\n"),
      }),
      resource({
        uri: "notes://note/{title}",
        description: "The text of one note.",
        input: z.object({ title }),
        complete: { title: titlesFrom },
        // Nothing means that there is no such resource.
        read: ({ title }) => notes.get(title),
      }),
    ],
    prompts: [
      prompt({
        name: "shorten",
        description: "Ask for a shorter version of a note.",
        input: z.object({ title }),
        complete: { title: titlesFrom },
        get: ({ title }) => `Read the note "${title}", and say the same in half the words.`,
      }),
    ],
  };
};

export default server;
