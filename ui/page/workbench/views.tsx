/** The tabs of the work area. */
import type { VNode } from "preact";
import { ChatView } from "./chat/chat-view.tsx";
import { ExploreView } from "./explore-view.tsx";
import { HistoryView } from "./history/history-view.tsx";
import { LoadView } from "./load/load-view.tsx";
import { collection } from "./mirror.ts";
import { TestsView } from "./tests/tests-view.tsx";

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
