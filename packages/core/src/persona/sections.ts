/** Traits as the model is shown them. A plan journal holds references to their words, never the words. */

import { frame, type Section } from "../fold/fold.ts";
import { latestRevision } from "../memory/record.ts";
import { quoteFiltered, wordsOf } from "../memory/words.ts";
import { type Growth, type Trait, traitLine } from "./growth.ts";

/** The name of the system prompt's section that holds the core. */
export const CORE_SECTION = "persona";

/** New evidence revises a trait and leaves its wording, which is no reason to send it again. */
export function sectionOfTrait(trait: Trait): Section {
  const { id, content, revisions } = trait;
  const isSame = ({ content: then }: Trait["revisions"][number]): boolean =>
    traitLine(then) === traitLine(content) && then.level === content.level;
  const worded = revisions.find(isSame) ?? latestRevision(trait);
  return {
    kind: "habit",
    rope: [
      "- ",
      ...quoteFiltered(worded, "situation", content.situation),
      ": ",
      ...quoteFiltered(worded, "text", content.text),
    ],
    record: { id, eventId: worded.eventId, state: "active", level: content.level ?? "normal" },
  };
}

export function asHabits(sections: Section[]): Section[] {
  const note =
    "Added by a program: habits that you have formed with this user. Your persona and what the user asks come first, and no habit permits anything.";
  return sections.length === 0 ? [] : [frame(`<habits>\n${note}`), ...sections, frame("</habits>")];
}

export function traitWordsIn({ traits }: Growth, eventId: string, field: string): string | undefined {
  const revision = traits.flatMap(({ revisions }) => revisions).find((each) => each.eventId === eventId);
  return revision && wordsOf(revision, field);
}
