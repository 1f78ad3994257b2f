/** The tabs of the work area. */
import type { VNode } from "preact";
import { onDemand } from "../base/on-demand.tsx";
import { ExploreView } from "./explore-view.tsx";
import { collection } from "./mirror.ts";

const ChatView = onDemand(async () => (await import("./chat/chat-view.tsx")).ChatView);
const HistoryView = onDemand(async () => (await import("./history/history-view.tsx")).HistoryView);
const TestsView = onDemand(async () => (await import("./tests/tests-view.tsx")).TestsView);
const LoadView = onDemand(async () => (await import("./load/load-view.tsx")).LoadView);

export interface View {
  id: string;
  label: string;
  /** A number to show on its tab. */
  count?(): number | undefined;
  render(): VNode;
}

export const VIEWS: View[] = [
  { id: "explore", label: "Explore", render: () => <ExploreView /> },
  { id: "chat", label: "Chat", render: () => <ChatView /> },
  {
    id: "history",
    label: "History",
    count: () => collection("calls").value.size || undefined,
    render: () => <HistoryView />,
  },
  { id: "tests", label: "Tests", render: () => <TestsView /> },
  { id: "load", label: "Load", render: () => <LoadView /> },
];
