import type { Compaction } from "@plimsoll/core/compaction/graph";
import type { Withholding } from "@plimsoll/core/compaction/withholding";
import { PRIVACY_LEVELS } from "@plimsoll/core/config/schema";
import { Branch } from "@plimsoll/core/history/branch";
import { intersection, isOpen, type Policy, satisfies } from "@plimsoll/core/privacy/destination";
import type { Level } from "@plimsoll/core/privacy/levels";
import type { LiveSession } from "../live-session.ts";
import type { PiModel } from "../pi-types.ts";

/** The history as one summariser may read it. */
export interface Reading {
  policy: Policy;
  branch: Branch;
  withheld: Withholding[];
  filter(text: string): string;
  /** Whether it may read an earlier summary, and would see no more than that summary's writer did. */
  canBuildOn(compaction: Compaction): boolean;
}

/**
 * A summariser gets only what both it and the session's model may see. A summary takes the level of what it was made
 * from, so one made from more would be withheld from the very model that it is for.
 */
export function readingFor(session: LiveSession, summariser: PiModel | undefined): Reading {
  const { privacy } = session;
  const own = privacy.policy;
  const policy = intersection(own, privacy.clearance(summariser).policy);
  const view = isOpen(policy) ? undefined : privacy.view(policy);
  const branch = view && !satisfies(own, policy) ? Branch.of(view.messages) : session.managed.planner.branch();
  const mayRead = (level: Level): boolean => policy.allowed.includes(level);
  return {
    policy,
    branch,
    withheld: (view?.withheld() ?? []).flatMap(({ id, level }) => {
      const at = branch.positionOf(id);
      return at === undefined ? [] : { at, level };
    }),
    filter: (text) => view?.text(text) ?? text,
    canBuildOn: (compaction) =>
      mayRead(view?.restrictionOf(compaction.entryId)?.level ?? policy.defaultClassification) &&
      !withheldFrom(session, compaction).some(mayRead),
  };
}

function withheldFrom(session: LiveSession, compaction: Compaction): readonly Level[] {
  if (compaction.origin === "plimsoll") return compaction.run.withheld ?? [];
  const notes = session.adapter.history().privacyNotes.filter((note) => note.kind === "summary");
  const note = notes.find(({ id }) => id === compaction.entryId);
  return note ? PRIVACY_LEVELS.filter((level) => !note.allowed.includes(level)) : [];
}
