import type { Compaction } from "@plimsoll/core/compaction/graph";
import { type Point, textOfPoints } from "@plimsoll/core/compaction/points";
import type { StoredRun } from "@plimsoll/core/compaction/stored-run";
import type { Withholding } from "@plimsoll/core/compaction/withholding";
import { PRIVACY_LEVELS } from "@plimsoll/core/config/schema";
import { Branch } from "@plimsoll/core/history/branch";
import { textOf } from "@plimsoll/core/history/message";
import { checksum } from "@plimsoll/core/planner/checksum";
import { intersection, isOpen, type Policy, satisfies } from "@plimsoll/core/privacy/destination";
import type { Level } from "@plimsoll/core/privacy/levels";
import { textsOf } from "@plimsoll/core/privacy/strings";
import type { LiveSession } from "../live-session.ts";
import { modelOf } from "../pi-adapter.ts";
import type { PiModel } from "../pi-types.ts";

/** The history as one summariser may read it. */
export interface Reading {
  policy: Policy;
  branch: Branch;
  withheld: Withholding[];
  filter(text: string): string;
  /** An earlier summary, if it may read that and would see no more than that summary's writer did. */
  readableText(compaction: Compaction): string | undefined;
  /** What to keep of its points, if the summary will hold text that only the session's model may read. */
  ownCopy(points: readonly Point[]): StoredRun["ownCopy"];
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
  const filter = (text: string): string => view?.text(text) ?? text;
  const { length } = branch;
  // A model learns nothing from its own words about a history that it would still be shown unchanged.
  const ownText = (compaction: Compaction): string | undefined => {
    if (compaction.origin !== "plimsoll" || !summariser) return undefined;
    const { model, ownCopy } = compaction.run;
    const isOwn = ownCopy && model === modelOf(summariser).key;
    return isOwn && ownCopy.checksum === checksumOf(branch, ownCopy.length) ? filter(ownCopy.text) : undefined;
  };
  return {
    policy,
    branch,
    withheld: (view?.withheld() ?? []).flatMap(({ id, level }) => {
      const at = branch.positionOf(id);
      return at === undefined ? [] : { at, level };
    }),
    filter,
    readableText: (compaction) => {
      const at = branch.positionOf(compaction.entryId);
      if (at === undefined || withheldFrom(session, compaction).some(mayRead)) return undefined;
      const level = view?.restrictionOf(compaction.entryId)?.level ?? policy.defaultClassification;
      return mayRead(level) ? textOf(branch.at(at)) : ownText(compaction);
    },
    ownCopy: (points) =>
      view && !mayRead(privacy.view(own).level)
        ? { text: textOfPoints(points), length, checksum: checksumOf(branch, length) }
        : undefined,
  };
}

function checksumOf(branch: Branch, length: number): string {
  return checksum(branch.messages.slice(0, length).flatMap((message) => textsOf(message)));
}

function withheldFrom(session: LiveSession, compaction: Compaction): readonly Level[] {
  if (compaction.origin === "plimsoll") return compaction.run.withheld ?? [];
  const notes = session.adapter.history().privacyNotes.filter((note) => note.kind === "summary");
  const note = notes.find(({ id }) => id === compaction.entryId);
  return note ? PRIVACY_LEVELS.filter((level) => !note.allowed.includes(level)) : [];
}
