/** In the style of a knowledge graph server: nested arguments, and no annotations. */
import type { Toolkit } from "../../../server/definition.ts";
import { has, text } from "./text.ts";

const entities = [
  { name: "Alice", entityType: "person", observations: ["Works at Acme"] },
  { name: "Acme", entityType: "company", observations: ["Makes anvils"] },
];

export default ({ tool, z }: Toolkit) => {
  const names = z.array(z.string());
  const write = (name: string, description: string, input = {}) =>
    tool({ name, description, input: z.object(input), run: () => text("Done.") });
  return {
    name: "graph",
    tools: [
      write("create_entities", "Create new entities in the knowledge graph", {
        entities: z.array(
          z.object({ name: z.string(), entityType: z.string(), observations: names }),
        ),
      }),
      write("create_relations", "Create relations between entities in the knowledge graph", {
        relations: z.array(
          z.object({ from: z.string(), to: z.string(), relationType: z.string() }),
        ),
      }),
      write("add_observations", "Add observations to entities in the knowledge graph", {
        observations: z.array(z.object({ entityName: z.string(), contents: names })),
      }),
      write("delete_entities", "Delete entities and their relations from the knowledge graph", {
        entityNames: names,
      }),
      tool({
        name: "read_graph",
        description: "Read the entire knowledge graph",
        run: () => text({ entities, relations: [] }),
      }),
      tool({
        name: "search_nodes",
        description: "Search for nodes in the knowledge graph based on a query",
        input: z.object({ query: z.string() }),
        run: ({ query }) =>
          text({ entities: entities.filter((each) => has(JSON.stringify(each), query)) }),
      }),
      tool({
        name: "open_nodes",
        description: "Open specific nodes in the knowledge graph by their names",
        input: z.object({ names }),
        run: ({ names }) => text({ entities: entities.filter(({ name }) => names.includes(name)) }),
      }),
    ],
  };
};
