import type { VNode } from "preact";
import { LISTINGS } from "../../../protocol/methods.ts";
import { escapeControls, oneLine, plural, withCommas } from "../../../report/text.ts";
import { type Finding, SEVERITIES } from "../../../verify/finding.ts";
import type { ServerView } from "../../state.ts";
import { Fold } from "../base/fold.tsx";
import { Icon } from "../base/icon.tsx";
import { JsonTree } from "../results/json-tree.tsx";
import { request } from "./api.ts";
import { catalogs, type PageCatalog } from "./catalogs.ts";
import { Findings } from "./findings.tsx";
import { StateDot } from "./header.tsx";
import { HostEntry } from "./host-entry.tsx";
import { attempt } from "./notices.tsx";
import { SignInSteps } from "./server-status.tsx";
import { hasTasks, TaskList } from "./tasks/task-views.tsx";

const KINDS = ["tools", "resources", "resourceTemplates", "prompts", "skills"] as const;

function bySeverity(a: Finding, b: Finding): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

function Facts({ loaded, server }: { loaded: PageCatalog; server: ServerView }): VNode {
  const { catalog, review: { value: review } } = loaded;
  const offers = KINDS.filter((kind) => catalog[kind]?.length).map((kind) =>
    plural(catalog[kind]!.length, LISTINGS[kind].noun)
  );
  const facts = {
    "Calls itself": oneLine(`${catalog.server.name} ${catalog.server.version}`, 200),
    "Protocol version": oneLine(catalog.protocolVersion, 40),
    "Offers": offers.join(", ") || "nothing",
    "Cost": review ? `About ${withCommas(review.tokens)} tokens in each request to a model` : "…",
    ...server.isWatched && { "Restarts": "Whenever you save its source" },
  };
  return (
    <>
      <dl class="facts">
        {Object.entries(facts).flatMap((
          [name, value],
        ) => [<dt key={name}>{name}</dt>, <dd key={`${name}=`}>{value}</dd>])}
      </dl>
      {catalog.instructions && (
        <section class="stack tight">
          <h3>Instructions for the model</h3>
          <p class="box prose limited" tabIndex={0}>{escapeControls(catalog.instructions)}</p>
        </section>
      )}
      <Findings
        findings={review
          ? [...review.findings, ...review.tools.flatMap(({ findings }) => findings)].sort(
            bySeverity,
          )
          : []}
      />
      <Fold title="Capabilities">{() => <JsonTree value={catalog.capabilities} />}</Fold>
    </>
  );
}

export function ServerPage({ server }: { server: ServerView }): VNode {
  const { id, label, address, canSignIn, warnings, signInSteps, failure, signInUrl } = server;
  const loaded = catalogs.value.get(id);
  return (
    <div class="stack">
      <div class="row wrap">
        <div class="row">
          <StateDot server={server} />
          <h2 class="prose">{oneLine(label, 200)}</h2>
        </div>
        <span class="grow" />
        <button
          type="button"
          class="quiet small"
          onClick={() => attempt(request("restart", { id }))}
        >
          <Icon name="restart" />Restart
        </button>
        {server.state === "open" && (
          <button
            type="button"
            class="quiet small"
            onClick={() => attempt(request("reloadCatalog", { id }))}
          >
            Reload the catalog
          </button>
        )}
        {canSignIn && (
          <button
            type="button"
            class="quiet small"
            onClick={() => attempt(request("signIn", { id }))}
          >
            Sign in anew
          </button>
        )}
        {canSignIn && (
          <button
            type="button"
            class="quiet small"
            onClick={() => attempt(request("signOut", { id }))}
          >
            Sign out
          </button>
        )}
        <button
          type="button"
          class="quiet small"
          // The second click of a double click would land on the next server's button.
          onClick={({ detail }) => detail < 2 && attempt(request("disconnect", { id }))}
        >
          <Icon name="close" />Disconnect
        </button>
      </div>
      {address && <p class="mono soft prose">{escapeControls(address)}</p>}
      {warnings.map((text) => <p key={text} class="remark warning prose">{escapeControls(text)}
      </p>)}
      {loaded && <Facts loaded={loaded} server={server} />}
      {loaded && hasTasks(loaded.catalog.capabilities) && <TaskList server={server} />}
      {loaded && <Fold title="Config entry for a host">{() => <HostEntry id={id} />}</Fold>}
      {signInSteps.length > 0 && !failure && !signInUrl && (
        <Fold title="Steps of the last sign-in">{() => <SignInSteps server={server} />}</Fold>
      )}
    </div>
  );
}
