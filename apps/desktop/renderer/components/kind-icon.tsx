import type { ContentKind } from "@plimsoll/core/history/content-kind";
import {
  Brain,
  CircleDashed,
  CornerDownRight,
  Files,
  FoldVertical,
  type LucideIcon,
  MessageSquare,
  Pin,
  ScrollText,
  Terminal,
  User,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import { KIND_LABELS, kindColor } from "../theme/kinds.ts";

const ICONS: Record<ContentKind, LucideIcon> = {
  system: ScrollText,
  toolDefinitions: Wrench,
  pins: Pin,
  summary: FoldVertical,
  workingSet: Files,
  user: User,
  assistant: MessageSquare,
  thinking: Brain,
  toolCall: Terminal,
  toolResult: CornerDownRight,
  other: CircleDashed,
};

/** Tells a kind by shape as well as colour, where there is no room for its name. */
export function KindIcon({ kind }: { kind: ContentKind }): ReactNode {
  const Icon = ICONS[kind];
  return <Icon role="img" aria-label={KIND_LABELS[kind]} strokeWidth={2.4} style={{ color: kindColor(kind) }} />;
}
