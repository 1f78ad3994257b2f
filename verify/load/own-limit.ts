import process from "node:process";
import { type LoadReport, rounded } from "./result.ts";

const BEAT_MS = 20;
/** A timer is this late on a quiet machine too. */
const USUAL_DELAY_MS = 2;
export const FULLY_BUSY = 0.85;
const MOSTLY_LATE = 0.2;
/** A shorter stage is mostly the compiling of mcplab's code. */
const SHORTEST_MS = 400;

function cpuMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

/** Tells whether mcplab itself was the limit: its thread was never idle, or it waited for a core. */
export function watchOwnLimit(): () => LoadReport["generator"] {
  const [began, cpuBefore] = [performance.now(), cpuMs()];
  let [lastBeat, lateMs] = [began, 0];
  const timer = setInterval(() => {
    const now = performance.now();
    lateMs += Math.max(0, now - lastBeat - BEAT_MS - USUAL_DELAY_MS);
    lastBeat = now;
  }, BEAT_MS);
  return () => {
    clearInterval(timer);
    const ms = performance.now() - began;
    const busy = Math.min(1, (cpuMs() - cpuBefore) / ms);
    const wasLimit = ms >= SHORTEST_MS && (busy >= FULLY_BUSY || lateMs / ms >= MOSTLY_LATE);
    return { busy: rounded(busy), wasLimit };
  };
}
