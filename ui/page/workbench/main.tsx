import { render } from "preact";
import { takeSecret } from "./api.ts";
import { Frame } from "./frame.tsx";
import { handleKey } from "./keys.ts";
import { mirrorState } from "./mirror.ts";
import { openLabOnChat, readRoute } from "./route.ts";

addEventListener("keydown", handleKey);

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
