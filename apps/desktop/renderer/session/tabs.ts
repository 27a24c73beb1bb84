import type { CallPoint, SessionView } from "@plimsoll/inspector/api/session-views";
import type { ComponentType } from "react";
import type { SessionRoute } from "../routing/route.ts";

export interface TabProps {
  session: SessionView;
  route: SessionRoute;
  /** The call chosen on the timeline; null on a branch that has none. */
  call: CallPoint | null;
}

interface SessionTab {
  /** The `tab` of its address. */
  id: string;
  label: string;
  /** Fills a flex column of fixed height, and does its own scrolling. May be `lazy`. */
  Panel: ComponentType<TabProps>;
}

/** The tabs under the timeline. The first is the default. */
export const SESSION_TABS: SessionTab[] = [];
