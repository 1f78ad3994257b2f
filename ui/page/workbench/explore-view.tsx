import type { VNode } from "preact";
import { escapeControls } from "../../../report/text.ts";
import { catalogs } from "./catalogs.ts";
import { dialog } from "./frame-state.ts";
import { ItemPage } from "./item-page.tsx";
import { currentServer, route } from "./route.ts";
import { ServerPage } from "./server-page.tsx";

/** The chosen item, or else its server. */
export function ExploreView(): VNode {
  const [server, { kind, name }] = [currentServer.value, route.value];
  if (!server) {
    return (
      <div class="empty">
        <strong>No server is open</strong>
        Connect by a URL or a command, or choose one from your config files.
        <button type="button" class="primary" onClick={() => dialog.value = "add-server"}>
          Connect to a server
        </button>
      </div>
    );
  }
  const catalog = catalogs.value.get(server.id);
  const isChosen = catalog && kind && name !== undefined && route.value.server === server.id;
  const listed = isChosen &&
    catalog.entries.find((entry) => entry.kind === kind && entry.name === name);
  // A result may link to a resource that is not listed.
  const entry = listed || isChosen && kind === "resources" && { kind, name, item: { uri: name } };
  return (
    <div class="padded stack">
      {isChosen && !entry && (
        <p class="remark warning prose">The server no longer lists {escapeControls(name)}.</p>
      )}
      {entry
        ? (
          <ItemPage
            key={`${server.id} ${kind} ${name}`}
            server={server}
            catalog={catalog}
            entry={entry}
          />
        )
        : <ServerPage key={server.id} server={server} />}
    </div>
  );
}
