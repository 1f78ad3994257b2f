/** In the style of a hosted shop's API: every filter is optional, and lists have cursors. */
import type { Toolkit } from "../../../server/definition.ts";
import { has, text } from "./text.ts";

const customers = [{ id: "cus_1", name: "Ada Lovelace" }, { id: "cus_2", name: "Alan Turing" }];
const orders = [
  { id: "ord_7", customer_id: "cus_1", status: "paid", total: 40 },
  { id: "ord_8", customer_id: "cus_2", status: "open", total: 15 },
];

export default ({ tool, z }: Toolkit) => {
  const page = { limit: z.int().optional(), cursor: z.string().optional() };
  return {
    name: "store",
    tools: [
      tool({
        name: "search_customers",
        description: "Search customers by name.",
        input: z.object({ query: z.string(), ...page }),
        readOnly: true,
        run: ({ query }) => text({ data: customers.filter(({ name }) => has(name, query)) }),
      }),
      tool({
        name: "list_orders",
        description: "List orders, newest first.",
        input: z.object({
          customer_id: z.string().optional(),
          status: z.enum(["open", "paid", "refunded"]).optional(),
          ...page,
        }),
        readOnly: true,
        run: ({ customer_id: id }) =>
          text({ data: orders.filter(({ customer_id }) => customer_id === (id ?? customer_id)) }),
      }),
      tool({
        name: "get_order",
        description: "Retrieve an order.",
        input: z.object({ order_id: z.string() }),
        readOnly: true,
        run: ({ order_id }) => text(orders.find(({ id }) => id === order_id) ?? "Not found"),
      }),
      tool({
        name: "refund_order",
        description: "Refund an order, in full unless an amount is given.",
        input: z.object({ order_id: z.string(), amount: z.number().optional() }),
        run: () => text({ status: "refunded" }),
      }),
      tool({
        name: "create_customer",
        description: "Create a customer.",
        input: z.object({ name: z.string(), email: z.email().optional() }),
        run: () => text({ id: "cus_3" }),
      }),
    ],
  };
};
