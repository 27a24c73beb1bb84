import type { Tone } from "@plimsoll/inspector/switches/switch-views";
import { CircleCheck, CircleX, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const ICONS = { neutral: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleX };

/** The text beside it carries the meaning. */
export function ToneIcon({ tone }: { tone: Tone }): ReactNode {
  const Icon = ICONS[tone];
  return <Icon className="tone-icon" data-tone={tone} aria-hidden="true" />;
}
