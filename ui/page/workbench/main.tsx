import { render } from "preact";
import { takeSecret } from "./api.ts";
import { Frame } from "./frame.tsx";
import { dialog } from "./frame-state.ts";
import { mirrorState } from "./mirror.ts";
import { openLabOnChat, readRoute } from "./route.ts";

addEventListener("keydown", (event) => {
  const isTyping = event.composedPath().some((one) =>
    one instanceof HTMLElement && one.matches("input, textarea, select, [contenteditable]")
  );
  if (event.key === "k" && (event.ctrlKey || event.metaKey)) {
    dialog.value = dialog.value === "palette" ? undefined : "palette";
  } else if (event.key === "/" && !isTyping && !event.defaultPrevented) {
    document.getElementById("catalog-search")?.focus();
  } else return;
  event.preventDefault();
});

// The address of a later run on the same port differs only after its #, so it loads no new page.
addEventListener(
  "popstate",
  () => /^#(?:secret|ticket)=/.test(location.hash) ? location.reload() : readRoute(),
);

takeSecret().then(() => {
  readRoute();
  openLabOnChat();
  render(<Frame />, document.body);
  mirrorState();
});
