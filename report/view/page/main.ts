/** Joins the parts of the page, and gives it its keys. */
import { escapeControls, plural } from "../../text.ts";
import { isProblem, totals, troubles } from "../row.ts";
import { showDetails } from "./details.ts";
import { byId, fill } from "./dom.ts";
import { Filters } from "./filters.ts";
import { RowList } from "./list.ts";
import { drawOverview } from "./overview.ts";
import { drawLanes } from "./row-view.ts";
import { rows, run } from "./run.ts";

const list: RowList = new RowList(
  (index) => choose(index),
  drawOverview((time) => select(list.shown[list.find((index) => rows[index]!.at >= time)])),
);
const filters = new Filters((shown, pattern) => {
  list.show(shown, pattern);
  byId("count").textContent = `${shown.length} of ${plural(rows.length, "step")}`;
  byId("empty").hidden = shown.length > 0;
  byId("empty-text").textContent = rows.length > 0 ? "Nothing matches." : "Nothing was recorded.";
  byId("reset").hidden = rows.length === 0;
  if (shown.length === 0) fill(byId("details"));
  select(shown[isShown(list.selected) ? list.placeOf(list.selected) : 0]);
});

function isShown(index: number): boolean {
  return list.shown[list.placeOf(index)] === index;
}

function select(index: number | undefined): void {
  if (index === undefined) return;
  list.select(index);
  showDetails(index, list.pattern, (partner) => {
    toList();
    choose(partner);
  });
}

let linking: ReturnType<typeof setTimeout> | undefined;

/** Selects a row, even one that the filters hide, and makes the address a link to it. */
async function choose(index: number | undefined): Promise<void> {
  if (index === undefined || !rows[index]) return;
  if (!isShown(index)) await filters.reset(rows[index]);
  select(index);
  // Browsers limit how often the address may change, and a held key would exceed that.
  clearTimeout(linking);
  linking = setTimeout(() => history.replaceState(null, "", `#${index}`), 200);
}

function followLink(): void {
  if (/^#\d+$/.test(location.hash)) choose(Number(location.hash.slice(1)));
}

function move(steps: number): void {
  const place = list.placeOf(list.selected) + steps;
  choose(list.shown[Math.min(list.shown.length - 1, Math.max(0, place))]);
}

function nextProblem(direction: 1 | -1): void {
  const all = [...rows.keys()].filter((index) => isProblem(rows[index]!));
  const problems = all.some(isShown) ? all.filter(isShown) : all;
  if (direction < 0) problems.reverse();
  choose(problems.find((index) => direction * (index - list.selected) > 0) ?? problems[0]);
}

function drawHeader(): void {
  const name = escapeControls(run.name);
  document.title = `${name} · mcplab`;
  byId("name").textContent = name;
  byId("warnings").textContent = escapeControls(run.warnings.join(" "));
  const started = new Date(run.started ?? NaN);
  const date = isNaN(started.getTime())
    ? []
    : [started.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })];
  byId("totals").textContent = [...date, ...totals(run.summary)].join(" · ");
  const trouble = troubles(run.summary).join(" · ");
  Object.assign(byId("verdict"), {
    textContent: trouble || "No errors",
    className: trouble ? "error" : "fine",
    disabled: !trouble,
    title: trouble && "Go to the next problem (e)",
  });
}

function setTheme(isDark: boolean): void {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  byId("theme").textContent = isDark ? "Light theme" : "Dark theme";
}

const showKeys = (): void => byId<HTMLDialogElement>("keys").showModal();
const toList = (): void => byId("rows").focus({ preventScroll: true });

const LIST_KEYS: Record<string, () => unknown> = {
  ArrowDown: () => move(1),
  ArrowUp: () => move(-1),
  j: () => move(1),
  k: () => move(-1),
  PageDown: () => move(list.rowsInSight),
  PageUp: () => move(-list.rowsInSight),
  Home: () => move(-Infinity),
  End: () => move(Infinity),
  r: () => choose(rows[list.selected]?.partner),
  e: () => nextProblem(1),
  E: () => nextProblem(-1),
  Enter: () => byId("details").focus(),
};
const SEARCH_KEYS: typeof LIST_KEYS = { Enter: toList, ArrowDown: toList, Escape: toList };
const PAGE_KEYS: typeof LIST_KEYS = {
  "/": () => byId<HTMLInputElement>("search").select(),
  "?": showKeys,
  Escape: toList,
};

document.addEventListener("keydown", (event) => {
  const target = event.target as Element;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (byId<HTMLDialogElement>("keys").open) return;
  const keys = target.id === "search"
    ? SEARCH_KEYS
    : { ...PAGE_KEYS, ...target.matches("body, #scroller, #rows") && LIST_KEYS };
  if (!keys[event.key]) return;
  event.preventDefault();
  keys[event.key]!();
});

const CLICKS: Record<string, () => unknown> = {
  "verdict": () => nextProblem(1),
  "theme": () => setTheme(document.documentElement.dataset.theme !== "dark"),
  "show-keys": showKeys,
  "hide-keys": () => byId<HTMLDialogElement>("keys").close(),
  "reset": () => filters.reset().then(toList),
};
for (const [id, onClick] of Object.entries(CLICKS)) byId(id).addEventListener("click", onClick);

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", ({ matches }) => setTheme(matches));
setTheme(prefersDark.matches);
globalThis.addEventListener("hashchange", followLink);
drawHeader();
drawLanes();
await filters.apply();
followLink();
toList();
