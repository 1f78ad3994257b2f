/** How much load a run applies, as the user has typed it. */
import type { VNode } from "preact";
import { storedSignal } from "../../base/stored.ts";

const PACES = { closed: "Calls at once", open: "A fixed rate", ramp: "Find the highest rate" };
type Pace = keyof typeof PACES;

interface Field {
  label: string;
  /** What an empty field means. Without it for a pace, the field is not shown. */
  empty: Partial<Record<Pace, string>>;
  isWhole?: boolean;
  mayBeZero?: boolean;
}

const always = (text: string): Field["empty"] => ({ closed: text, open: text, ramp: text });
const FIELDS = {
  concurrency: { label: "Concurrency", empty: { closed: "10" }, isWhole: true },
  rate: { label: "Runs a second", empty: { open: "10", ramp: "from 10" } },
  duration: { label: "Seconds", empty: { closed: "10", open: "10", ramp: "3 a stage" } },
  warmup: { label: "Warm-up (s)", empty: always("0"), mayBeZero: true },
  sessions: { label: "Sessions", empty: always("1"), isWhole: true },
  maxP99: { label: "Max p99 (ms)", empty: always("any") },
  maxErrors: { label: "Max errors (%)", empty: { ...always("any"), ramp: "1" }, mayBeZero: true },
} satisfies Record<string, Field>;
type Name = keyof typeof FIELDS;

const pace = storedSignal<Pace>("load-pace", "closed");
const typed = storedSignal<Partial<Record<Name, string>>>("load-settings", {});

function shownFields(): [Name, Field][] {
  return (Object.entries(FIELDS) as [Name, Field][]).filter(([, { empty }]) => pace.value in empty);
}

function problemWith(name: Name, { isWhole, mayBeZero }: Field): string | undefined {
  const text = typed.value[name]?.trim();
  const isNumber = (isWhole ? /^\d{1,9}$/ : /^(?:\d{1,9}\.?\d*|\.\d+)$/).test(text ?? "");
  if (!text || isNumber && (mayBeZero || Number(text) > 0)) return undefined;
  return `It must be a ${isWhole ? "whole " : ""}number${mayBeZero ? ", 0 or above" : " above 0"}.`;
}

/** Nothing, if a field has a problem. The field shows it. */
export function readSettings(): Partial<Record<Name, number>> & { ramp: boolean } | undefined {
  const fields = shownFields();
  if (fields.some((entry) => problemWith(...entry))) return undefined;
  const given = fields.flatMap(([name]) =>
    typed.value[name]?.trim() ? [[name, Number(typed.value[name])]] : []
  );
  const rate = pace.value === "open" ? Number(FIELDS.rate.empty.open) : undefined;
  return { rate, ...Object.fromEntries(given), ramp: pace.value === "ramp" };
}

export function Settings(): VNode {
  return (
    <div class="settings">
      <label class="pace">
        <span>Pace</span>
        <select
          value={pace.value}
          onChange={({ currentTarget }) => pace.value = currentTarget.value as Pace}
        >
          {Object.entries(PACES).map(([id, label]) => <option key={id} value={id}>{label}</option>)}
        </select>
      </label>
      {shownFields().map(([name, field]) => {
        const problem = problemWith(name, field);
        return (
          <div key={name}>
            <label>
              <span>{field.label}</span>
              <input
                inputMode="decimal"
                placeholder={field.empty[pace.value]}
                value={typed.value[name] ?? ""}
                aria-invalid={problem !== undefined}
                aria-describedby={problem && `load-${name}`}
                onInput={({ currentTarget }) =>
                  typed.value = { ...typed.value, [name]: currentTarget.value }}
              />
            </label>
            {problem && <p id={`load-${name}`} class="toned error">{problem}</p>}
          </div>
        );
      })}
    </div>
  );
}
