import type { ReplayView } from "@plimsoll/inspector/api/replay-views";
import type { CallPoint, ContextView, SessionView } from "@plimsoll/inspector/api/session-views";
import type { UseQueryResult } from "@tanstack/react-query";
import { type ComponentType, lazy } from "react";
import { ContextTab } from "../context/context-tab.tsx";
import { CostTab } from "../cost/cost-tab.tsx";
import { QualityTab } from "../quality/quality-tab.tsx";
import type { SessionRoute } from "../routing/route.ts";

export interface TabProps {
  session: SessionView;
  route: SessionRoute;
  /** The call chosen on the timeline; null on a branch that has none. */
  call: CallPoint | null;
  /** What that call held. During a scrub it trails `call`, and its data says which call it is of. */
  context: UseQueryResult<ContextView>;
  /** Set under "With Plimsoll". The session's calls are then the planned ones. */
  replay: ReplayView | undefined;
}

interface SessionTab {
  /** The `tab` of its address. */
  id: string;
  label: string;
  /** Fills a flex column of fixed height, and does its own scrolling. May be `lazy`. */
  Panel: ComponentType<TabProps>;
}

/** Markdown and the highlighter's grammars are loaded only when they are needed. */
const TranscriptTab = lazy(async () => ({ default: (await import("../transcript/transcript-tab.tsx")).TranscriptTab }));
const CompactionsTab = lazy(async () => ({
  default: (await import("../compactions/compactions-tab.tsx")).CompactionsTab,
}));
const SwitchesTab = lazy(async () => ({ default: (await import("../switches/switches-tab.tsx")).SwitchesTab }));
const PrivacyTab = lazy(async () => ({ default: (await import("../privacy/privacy-tab.tsx")).PrivacyTab }));
const RetrievalTab = lazy(async () => ({ default: (await import("../retrieval/retrieval-tab.tsx")).RetrievalTab }));

/** The tabs under the timeline. The first is the default. */
export const SESSION_TABS: SessionTab[] = [
  { id: "context", label: "Context", Panel: ContextTab },
  { id: "transcript", label: "Transcript", Panel: TranscriptTab },
  { id: "cost", label: "Cost", Panel: CostTab },
  { id: "compactions", label: "Compactions", Panel: CompactionsTab },
  { id: "switches", label: "Switches", Panel: SwitchesTab },
  { id: "privacy", label: "Privacy", Panel: PrivacyTab },
  { id: "retrieval", label: "Retrieval", Panel: RetrievalTab },
  { id: "quality", label: "Quality", Panel: QualityTab },
];
