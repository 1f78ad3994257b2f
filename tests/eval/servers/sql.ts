/** In the style of a database server: arguments that are code, and no annotations. */
import type { Toolkit } from "../../../server/definition.ts";
import { text } from "./text.ts";

export default ({ tool, z }: Toolkit) => ({
  name: "sql",
  tools: [
    tool({
      name: "read_query",
      description: "Execute a SELECT query on the database",
      input: z.object({ query: z.string().describe("SELECT SQL query to execute") }),
      run: () => text([{ name: "Ada", country: "DE" }]),
    }),
    tool({
      name: "write_query",
      description: "Execute an INSERT, UPDATE or DELETE query on the database",
      input: z.object({ query: z.string().describe("SQL query to execute") }),
      run: () => text([{ affected_rows: 1 }]),
    }),
    tool({
      name: "create_table",
      description: "Create a new table in the database",
      input: z.object({ query: z.string().describe("CREATE TABLE SQL statement") }),
      run: () => text("Table created"),
    }),
    tool({
      name: "list_tables",
      description: "List all tables in the database",
      run: () => text([{ name: "customers" }, { name: "invoices" }]),
    }),
    tool({
      name: "describe_table",
      description: "Get the schema information for a table",
      input: z.object({ table_name: z.string() }),
      run: () => text([{ name: "id", type: "INTEGER" }, { name: "country", type: "TEXT" }]),
    }),
  ],
});
