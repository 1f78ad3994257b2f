/** The search box and the filters, which decide the steps that are shown. */
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { pluralWithCommas, withCommas } from "../../../report/text.ts";
import { type Layer, LONGEST_SEARCH, NO_FILTER } from "../../../report/view/steps.ts";
import { IconButton } from "../base/icon.tsx";
import type { TimelineState } from "./state.ts";

const LAYER_NAMES: Record<Layer, string> = {
  model: "Model",
  mcp: "MCP",
  app: "Apps",
  process: "Process",
  note: "Notes",
  http: "All HTTP",
};

interface ChipProps {
  tone: string;
  label: string;
  isOn: boolean;
  onChange(isOn: boolean): void;
}

function Chip({ tone, label, isOn, onChange }: ChipProps): VNode {
  return (
    <label class={`chip ${tone}`}>
      <input
        type="checkbox"
        checked={isOn}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      {label}
    </label>
  );
}

/** `children` are further buttons. In a narrow pane, the filters open from a button. */
export function Filters(
  { state, children }: { state: TimelineState; children: ComponentChildren },
): VNode {
  const [isOpen, setOpen] = useState(false);
  const { search, hiddenLayers, lane, method, onlyProblems } = state.filter.value;
  const { survey, matches = 0 } = state.loaded.value ?? {};
  const { layers = [], methods = [], lanes = [], steps = 0 } = survey ?? {};
  const servers = lanes.filter(({ role }) => role === "server");
  const isFiltered = onlyProblems || lane !== undefined || method !== undefined ||
    String(hiddenLayers) !== String(NO_FILTER.hiddenLayers);
  const show = (layer: Layer, isOn: boolean): unknown =>
    state.setFilter({
      hiddenLayers: isOn ? hiddenLayers.filter((one) => one !== layer) : [...hiddenLayers, layer],
    });
  return (
    <div class="filters" role="search" aria-label="Steps">
      <input
        type="search"
        placeholder={state.source.live ? "Search messages" : "Search whole messages  ( / )"}
        aria-label="Search whole messages"
        autocomplete="off"
        spellcheck={false}
        maxLength={LONGEST_SEARCH}
        value={search}
        onInput={({ currentTarget }) => state.setFilter({ search: currentTarget.value })}
      />
      <span class={isFiltered ? "opener filtered" : "opener"}>
        <IconButton
          icon="filter"
          label="Filters"
          isPressed={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
      </span>
      <div class={isOpen ? "choices open" : "choices"}>
        {layers.map((layer) => (
          <Chip
            key={layer}
            tone={layer}
            label={LAYER_NAMES[layer]}
            isOn={!hiddenLayers.includes(layer)}
            onChange={(isOn) => show(layer, isOn)}
          />
        ))}
        {(servers.length > 1 || lane !== undefined) && (
          <select
            aria-label="Server"
            value={lane ?? ""}
            onChange={({ currentTarget: { value } }) =>
              state.setFilter({ lane: value === "" ? undefined : Number(value) })}
          >
            <option value="">All servers</option>
            {servers.map(({ lane, name }) => <option key={lane} value={lane}>{name}</option>)}
          </select>
        )}
        {(methods.length > 1 || method !== undefined) && (
          <select
            aria-label="Method"
            value={method ?? ""}
            onChange={({ currentTarget }) =>
              state.setFilter({ method: currentTarget.value || undefined })}
          >
            <option value="">All methods</option>
            {methods.map((name) => <option key={name} value={name}>{name}</option>)}
          </select>
        )}
        <Chip
          tone="problem"
          label="Problems only"
          isOn={onlyProblems}
          onChange={(onlyProblems) => state.setFilter({ onlyProblems })}
        />
      </div>
      <output
        class={state.source.live && !search && !isFiltered ? "idle" : undefined}
        aria-live={state.source.live && !search ? "off" : "polite"}
      >
        {survey &&
          `${matches === steps ? "" : `${withCommas(matches)} of `}${
            pluralWithCommas(steps, "step")
          }`}
      </output>
      {children}
    </div>
  );
}
