import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { request } from "../api.ts";
import { chat } from "./page-state.ts";
import { SettingsForm } from "./settings-form.tsx";

export function SystemDialog(): VNode {
  const { system, defaultSystem } = chat.value;
  const [text, setText] = useState(system);
  return (
    <SettingsForm
      title="System prompt"
      save={() => request("setSystemPrompt", { text })}
      aside={text !== defaultSystem && (
        <button
          type="button"
          class="quiet"
          onClick={() => setText(defaultSystem)}
        >
          Restore the default
        </button>
      )}
    >
      <textarea
        rows={8}
        aria-label="System prompt"
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <p class="soft">
        It holds from the next question on. The servers’ own instructions are added after it.
      </p>
    </SettingsForm>
  );
}
