import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ModelChoice } from "../../../../app/models/model-choice.ts";
import { oneLine } from "../../../../report/text.ts";
import { Icon } from "../../base/icon.tsx";
import { request } from "../api.ts";
import { chat, nameOf, turns } from "./page-state.ts";
import { SettingsForm } from "./settings-form.tsx";

interface FieldsProps {
  label: string;
  choice: ModelChoice;
  onChange(choice: ModelChoice): void;
}

function ModelFields({ label, choice, onChange }: FieldsProps): VNode {
  const { default: usual, openai } = chat.value.defaults;
  const field = (key: "model" | "baseUrl", name: string, placeholder: string): VNode => (
    <label class="stack tight">
      {name}
      <input
        spellcheck={false}
        autoCapitalize="off"
        placeholder={placeholder}
        value={choice[key] ?? ""}
        onInput={({ currentTarget }) => onChange({ ...choice, [key]: currentTarget.value })}
      />
    </label>
  );
  return (
    <div class="stack box" role="group" aria-label={label}>
      <label class="stack tight">
        <strong>{label}</strong>
        <select
          value={choice.kind}
          onChange={({ currentTarget }) =>
            onChange({ ...choice, kind: currentTarget.value as ModelChoice["kind"] })}
        >
          <option value="default">
            {nameOf(usual)}
            {usual.host && ` at ${oneLine(usual.host, 80)}`} (default)
          </option>
          {!usual.isMock && <option value="mock">Offline mock</option>}
          <option value="openai">A model at OpenAI or a compatible server</option>
        </select>
      </label>
      {choice.kind === "openai" && (
        <div class="pair">
          {field("model", "Model name", openai.name)}
          {field("baseUrl", "Base URL", openai.host ?? "")}
        </div>
      )}
    </div>
  );
}

export function ModelsDialog({ purpose }: { purpose: "models" | "real-model" | "compare" }): VNode {
  const another: ModelChoice = { kind: "openai" };
  const now = chat.value.models.map(({ choice }) => choice);
  const [models, setModels] = useState(
    { "models": now, "real-model": [another], "compare": [now[0]!, another] }[purpose],
  );
  const isPair = models.length === 2;
  return (
    <SettingsForm
      title={isPair ? "Two models side by side" : "Choose a model"}
      save={() => request("chooseModels", { models })}
      aside={
        <button
          type="button"
          class="quiet"
          onClick={() => setModels(isPair ? models.slice(0, 1) : [...models, another])}
        >
          <Icon name={isPair ? "close" : "add"} />
          {isPair ? "Remove the second" : "Add a second model"}
        </button>
      }
    >
      {models.map((choice, index) => (
        <ModelFields
          key={index}
          label={isPair ? ["First model", "Second model"][index]! : "Model"}
          choice={choice}
          onChange={(changed) => setModels(models.with(index, changed))}
        />
      ))}
      {models.some(({ kind }) => kind === "openai") && (
        <p class="soft">
          Ollama’s base URL is <code>http://127.0.0.1:11434/v1</code>. No key is typed here: start
          {" "}
          <code>mcplab ui</code> with <code>OPENAI_API_KEY</code> set, or with{" "}
          <code>--base-url</code> and{" "}
          <code>--api-key-env</code>. A key goes only to the server that it was set up for.
        </p>
      )}
      {isPair && (
        <p class="soft">
          Both get each question and call the same servers. Each has its own history.
        </p>
      )}
      {turns.value.length > 0 && (
        <p class="soft">A model that you choose now does not see the conversation so far.</p>
      )}
    </SettingsForm>
  );
}
