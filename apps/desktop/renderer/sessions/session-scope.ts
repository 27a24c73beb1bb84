import type { OverviewGroup, OverviewView } from "@plimsoll/inspector/api/library-views";
import { projectName } from "../format/names.ts";
import { formatDate } from "../format/time.ts";
import { href } from "../routing/route.ts";

/** A line of the overview that the list is narrowed to. */
export interface Scope {
  by: "day" | "project" | "model";
  name: string;
}

const GROUPS = { day: "byDay", project: "byProject", model: "byModel" } as const;

/** Reads `day:2026-01-31` from an address. */
export function parseScope(text: string | undefined): Scope | null {
  const [, by, name = ""] = /^(day|project|model):(.*)$/s.exec(text ?? "") ?? [];
  return by ? { by: by as Scope["by"], name } : null;
}

/** The address of the sessions behind a line of the overview. */
export function scopeHref({ by, name }: Scope, sort = "-cost"): string {
  return href({ screen: "sessions", params: { in: `${by}:${name}`, sort } });
}

export function scopeGroup({ by, name }: Scope, overview: OverviewView): OverviewGroup | undefined {
  return overview[GROUPS[by]].find((group) => group.name === name);
}

export function scopeLabel({ by, name }: Scope): string {
  if (by === "project") return projectName(name);
  // With a time of day, a date is read as local.
  const noon = by === "day" ? Date.parse(`${name}T12:00`) : Number.NaN;
  return Number.isNaN(noon) ? name : formatDate(noon);
}
