/** What happens during one step, kept in case it fails. */
import { untilQuiet } from "../../system/timers.ts";
import type { TraceEvent } from "../../trace/event.ts";

/** The first events hold the step's request, and the last ones its end. */
const WIRE_EVENTS = { first: 10, last: 30 };
const STDERR_LINES = { first: 5000, last: 5000 };

/** HTTP that works says nothing that its messages do not. */
function isInformative(event: TraceEvent): boolean {
  return event.type !== "http-request" && (event.type !== "http-response" || event.status >= 400);
}

function keep<Item>(list: Item[], item: Item, { first, last }: typeof WIRE_EVENTS): void {
  if (list.push(item) > first + last) list.splice(first, 1);
}

export class StepLog {
  readonly wire: TraceEvent[] = [];
  /** These are apart from the wire, so that a stack trace pushes no message out. */
  readonly stderr: string[] = [];

  add(event: TraceEvent): void {
    if (event.type === "stderr") keep(this.stderr, event.text, STDERR_LINES);
    else if (isInformative(event)) keep(this.wire, event, WIRE_EVENTS);
  }

  /** What a server logs about a fault can come just after its reply. */
  settled(): Promise<void> {
    return untilQuiet(() => this.stderr.length);
  }
}
