// Node's own module as an npm package, which is bundled and so need not be loaded.
export { EventEmitter } from "events";
