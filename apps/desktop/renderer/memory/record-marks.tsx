import type { MemoryRow, Standing } from "@plimsoll/inspector/memory/memory-views";
import { Handshake, Lightbulb, Pin, Quote, Sprout } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Badge } from "../components/badge.tsx";

export const KINDS = {
  pin: { icon: Pin, label: "Pin", about: "Sent with every call, word for word, across folds and compactions." },
  fact: {
    icon: Lightbulb,
    label: "Fact",
    about: "Sent when your request touches on it. Corrections keep its history.",
  },
  agreement: { icon: Handshake, label: "Agreement", about: "Proposed in a session, and open once both sides accept." },
  trait: { icon: Sprout, label: "Trait", about: "A habit that the persona grows from what you say of its work." },
  evidence: { icon: Quote, label: "Evidence", about: "Your words, which a trait rests on." },
};

export function KindMark({ kind }: Pick<MemoryRow, "kind">): ReactNode {
  const { icon: Icon, label } = KINDS[kind];
  return (
    <span className="memory-mark" data-kind={kind}>
      <Icon role="img" aria-label={label} />
    </span>
  );
}

const TONES: Partial<Record<Standing, ComponentProps<typeof Badge>["tone"]>> = {
  active: "success",
  stable: "success",
  open: "success",
  proposed: "accent",
  candidate: "accent",
  pending: "accent",
  disputed: "warning",
};

export function hasEnded(state: Standing): boolean {
  return TONES[state] === undefined;
}

export function StateBadge({ state }: Pick<MemoryRow, "state">): ReactNode {
  return <Badge tone={TONES[state]}>{state}</Badge>;
}
