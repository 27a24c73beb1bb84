import type { Addition, Section } from "../fold/fold.ts";
import { isSigned } from "../fold/tail.ts";
import type { Branch } from "../history/branch.ts";
import { textOfRope } from "../history/quote.ts";
import type { Layout } from "./layout.ts";
import { sectionsIn } from "./layout.ts";

/**
 * The additions of a history that is not folded, without what was revoked. Undefined if nothing was, or if it takes a
 * fold: a provider may reject signed thinking that follows a changed prefix, and only a fold leaves that out.
 */
export function additionsWithout(
  isRevoked: (section: Section) => boolean,
  branch: Branch,
  layout: Layout,
): Addition[] | undefined {
  if (layout.fold) return undefined;
  const additions = [...layout.additions].map(([at, parts]) => ({
    at,
    sections: parts.flatMap(sectionsIn),
  }));
  const first = additions.find(({ sections }) => sections.some(isRevoked));
  if (!first || branch.messages.slice(first.at).some(isSigned)) return undefined;
  return additions
    .map(({ at, sections }) => ({ at, sections: withoutEmptyFrames(sections.filter((each) => !isRevoked(each))) }))
    .filter(({ sections }) => sections.length > 0);
}

function withoutEmptyFrames(sections: readonly Section[]): Section[] {
  const kept: Section[] = [];
  for (const section of sections) {
    const last = kept.at(-1);
    if (closes(section) && last?.kind === "frame" && !closes(last)) kept.pop();
    else kept.push(section);
  }
  return kept;
}

function closes({ kind, rope }: Section): boolean {
  return kind === "frame" && textOfRope(rope).startsWith("</");
}
