import { textOfRope } from "@plimsoll/core/history/quote";
import { addedSections } from "@plimsoll/core/planner/layout";
import type { Exclusion } from "@plimsoll/core/project/file-rules";
import { nameOf, type Verdict } from "@plimsoll/core/project/snippets";
import { counted, whole } from "@plimsoll/core/usage/figures";
import type { BackgroundIndex } from "@plimsoll/engine/project/background-index";
import { printable } from "@plimsoll/engine/text/printable";
import { facts, type Lines, type Subcommand } from "../commands/subcommand.ts";
import type { LiveSession } from "../live-session.ts";

const EXCLUSIONS: Record<Exclusion, string> = {
  credentials: "named like credentials",
  generated: "of dependencies, locks or build output",
  notText: "binary, linked, missing or not UTF-8",
  tooLarge: "above project.maxFileBytes",
  overLimit: "past project.maxFiles or project.maxTotalBytes",
};

const VERDICTS: Record<Verdict, string> = {
  added: "added",
  inContext: "already in the context",
  changed: "not added: it is no longer there",
  private: "not added: the file is restricted or holds a secret",
  noRoom: "not added: past context.maxProjectTokens or project.maxResults",
};

export const project: Subcommand = {
  summary: "The project's index, and the snippets that were added from it",
  run({ session }): Lines {
    const standing = session.project.standing();
    const { index, considered } = session.project;
    const named = considered.map(({ match, verdict }) => `${match.path}, ${nameOf(match)}: ${VERDICTS[verdict]}`);
    return [
      ...(standing.kind === "on"
        ? stateOf(index, standing.database)
        : [`The project is not indexed: ${standing.why}.`]),
      ...listed("Your last request named:", named),
      ...listed("Snippets in the last call:", snippetsSent(session)),
    ];
  },
};

function stateOf({ outcome, isRefreshing }: BackgroundIndex, database: string): Lines {
  if (!outcome)
    return [isRefreshing ? "The project is being indexed." : "The project is indexed after the next reply."];
  if ("fault" in outcome) return [`The project could not be indexed: ${printable(outcome.fault)}`];
  const { files, declarations, leftOut } = outcome.survey;
  const reasons = Object.entries(EXCLUSIONS).flatMap(([exclusion, words]) => {
    const count = leftOut[exclusion as Exclusion];
    return count ? `${whole(count)} ${words}` : [];
  });
  const size = `${counted(files, "file")} and ${counted(declarations, "declaration")}`;
  return [
    `The project's index has ${size}, and is ${isRefreshing ? "being refreshed" : "ready"}.`,
    "",
    ...facts([
      ["Left out", reasons.join("; ")],
      ["Index", database],
    ]),
  ];
}

function snippetsSent({ managed }: LiveSession): string[] {
  const layout = managed.planner.lastRequest()?.layout;
  const snippets = layout ? addedSections(layout).filter(({ kind }) => kind === "snippet") : [];
  return snippets.map(({ rope }) => textOfRope(rope).replace(/:\n.*/s, ""));
}

function listed(heading: string, items: string[]): Lines {
  return items.length > 0 ? ["", heading, ...items.map((item) => `  ${printable(item)}`)] : [];
}
