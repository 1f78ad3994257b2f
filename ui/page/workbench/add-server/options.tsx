import type { VNode } from "preact";
import { Fold } from "../../base/fold.tsx";
import { bound, typed } from "./typed.ts";

const PLAIN = { autoComplete: "off", spellcheck: false };

function OAuthOptions(): VNode {
  return (
    <div class="pairs">
      <label>
        OAuth client id<input
          {...PLAIN}
          {...bound("clientId")}
          placeholder="mcplab registers itself"
        />
      </label>
      <label>
        Client secret<input type="password" {...PLAIN} {...bound("clientSecret")} />
      </label>
      <label>
        Scopes<input {...PLAIN} {...bound("scope")} placeholder="Those that the server names" />
      </label>
      <label>
        Resource<input {...PLAIN} {...bound("oauthResource")} placeholder="A URI, or none" />
      </label>
      <label class="check">
        <input
          type="checkbox"
          checked={typed.value.oauthLenient !== ""}
          onInput={({ currentTarget }) =>
            typed.value = { ...typed.value, oauthLenient: currentTarget.checked ? "on" : "" }}
        />
        Accept common departures from the specification (--oauth-lenient)
      </label>
    </div>
  );
}

export function Options({ isUrl }: { isUrl: boolean }): VNode {
  return (
    <Fold
      title={isUrl
        ? "Headers, sign-in and protocol version"
        : "Variables, folder and protocol version"}
    >
      {() => (
        <div class="stack">
          {isUrl
            ? (
              <label>
                Headers<textarea
                  class="mono"
                  rows={2}
                  {...PLAIN}
                  {...bound("headers")}
                  placeholder="Name: value, one a line"
                />
              </label>
            )
            : (
              <label>
                Variables<textarea
                  class="mono"
                  rows={2}
                  {...PLAIN}
                  {...bound("env")}
                  placeholder="KEY=VALUE, one a line. A bare KEY passes on your own."
                />
              </label>
            )}
          {isUrl && <OAuthOptions />}
          <div class="pairs">
            {!isUrl && (
              <label>
                Working folder<input
                  {...PLAIN}
                  {...bound("cwd")}
                  placeholder="Where mcplab was started"
                />
              </label>
            )}
            <label>
              Protocol version
              <select {...bound("protocol")}>
                <option value="">Find out</option>
                <option value="modern">2026-07-28</option>
                <option value="legacy">2025-11-25 or older</option>
              </select>
            </label>
          </div>
        </div>
      )}
    </Fold>
  );
}
