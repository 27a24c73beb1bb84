import type { Source } from "@plimsoll/core/config/report";
import type { ReactNode } from "react";
import { Badge } from "../components/badge.tsx";

const BADGES = {
  global: { label: "Global", tone: "accent" },
  project: { label: "Project", tone: "success" },
  strictest: { label: "Strictest, until the file is fixed", tone: "danger" },
} as const;

/** Where a value comes from. A default has no badge, so that what was changed stands out. */
export function SourceBadge({ source }: { source: Source }): ReactNode {
  return source !== "default" && <Badge tone={BADGES[source].tone}>{BADGES[source].label}</Badge>;
}
