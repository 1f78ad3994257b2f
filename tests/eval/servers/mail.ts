/** In the style of a mail and calendar server: many small writes that take an id alone. */
import type { Toolkit } from "../../../server/definition.ts";
import { has, text } from "./text.ts";

const messages = [
  { message_id: "m-41", from: "dana@example.com", subject: "Invoice for March" },
  { message_id: "m-42", from: "lee@example.com", subject: "Offsite agenda" },
];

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
  const message_id = z.string();
  return {
    name: "mail",
    tools: [
      tool({
        name: "search_messages",
        description: "Search the mailbox by subject or sender.",
        input: z.object({ query: z.string(), unread_only: z.boolean().optional() }),
        readOnly: true,
        run: ({ query }) => text(messages.filter((each) => has(JSON.stringify(each), query))),
      }),
      read("read_message", "Read the body of a message.", { message_id }, "See you at nine."),
      read("list_labels", "List the labels of the mailbox.", {}, ["Work", "Receipts"]),
      read("list_events", "List the calendar events of a day.", { date: z.iso.date() }, [
        { event_id: "ev-3", title: "Standup" },
      ]),
      write("send_email", "Send an email.", {
        to: z.email(),
        subject: z.string(),
        body: z.string(),
      }),
      write("archive_message", "Move a message out of the inbox.", { message_id }),
      write("delete_message", "Delete a message for good.", { message_id }),
      write("create_label", "Create a label.", { name: z.string() }),
      write("cancel_event", "Cancel a calendar event.", { event_id: z.string() }),
      write("empty_trash", "Delete everything in the trash.", {}),
    ],
  };
};
