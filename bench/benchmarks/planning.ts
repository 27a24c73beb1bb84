/** What recorded sessions cost and keep in real Pi, with and without the extension. Only the requests are scored. */

import { isSent } from "@plimsoll/core/history/branch";
import { type Message, textOf } from "@plimsoll/core/history/message";
import { Hindsight } from "@plimsoll/core/quality/hindsight";
import { holds } from "@plimsoll/core/quality/word-index";
import { whole } from "@plimsoll/core/usage/figures";
import { OpenSession } from "@plimsoll/inspector/session/open-session";
import { EXTENSION } from "../../test/support/played-work.ts";
import { type Benchmark, percent, type Row } from "../benchmark.ts";
import { type Playing, playRecording } from "../planning/played-recording.ts";

const PRICE = { cached: 0.1, new: 1.25 };
/** A model that lacks an edit's text or a path makes one more call, and reads about this much. */
const REREAD_TOKENS = 2000;

interface Score {
  cost: number;
  calls: number;
  refused: number;
  /** For each use of earlier text: 1 if the request had it, else 0. */
  edit: number[];
  path: number[];
  evidence: number[];
  userWords: number[];
}

const SHARES = {
  edit: "Edits whose old text was in the request",
  path: "Paths",
  evidence: "All evidence",
  userWords: "The user's earlier messages, word for word",
} as const;

export const run: Benchmark = async ({ sessions, scratch }) => {
  const recordings = sessions.map(conversationOf);
  const rows: Row[] = [];
  for (const window of ["200k", "32k"]) {
    const scoreWith = async (extensions: string[]): Promise<Score> => {
      const score: Score = { cost: 0, calls: 0, refused: 0, edit: [], path: [], evidence: [], userWords: [] };
      for (const messages of recordings) {
        await playRecording(messages, { model: `messages/${window}`, extensions, scratch, ...scorer(messages, score) });
      }
      return score;
    };
    rows.push(...rowsOf(window, await scoreWith([]), await scoreWith([EXTENSION])));
  }
  return rows;
};

/** The branch that Pi would resume, without failed replies and whatever the runtime added. */
function conversationOf(path: string): Message[] {
  const session = new OpenSession(path);
  return session
    .load(session.tree.branchThrough())
    .flatMap(({ message }) =>
      message && isSent(message) && !["system", "note"].includes(message.role) ? message : [],
    );
}

function scorer(messages: readonly Message[], score: Score): Pick<Playing, "onCall" | "onBilled"> {
  const labels = new Map([...new Hindsight().follow(messages)].map(({ reply, evidence }) => [reply, evidence]));
  return {
    onCall({ text, tokens }, reply): void {
      score.calls++;
      for (const { kind, clues } of labels.get(reply) ?? []) {
        if (kind === "reread") continue;
        const shown = Number(clues.every((clue) => holds(text, clue.text)));
        score.evidence.push(shown);
        if (kind !== "edit" && kind !== "path") continue;
        score[kind].push(shown);
        if (!shown) score.cost += tokens * PRICE.cached + REREAD_TOKENS * PRICE.new;
      }
      const earlier = messages.slice(0, messages.indexOf(reply)).filter(({ role }) => role === "user");
      for (const message of earlier.slice(0, -1)) score.userWords.push(Number(text.includes(textOf(message).trim())));
    },
    onBilled({ usage }): void {
      if (!usage) score.refused++;
      else score.cost += usage.cacheRead * PRICE.cached + (usage.input + usage.cacheWrite) * PRICE.new;
    },
  };
}

function rowsOf(window: string, alone: Score, ours: Score): Row[] {
  const row = (work: string, figure: (score: Score) => string): Row => ({
    work: `${work}, ${window} window`,
    peer: `Pi alone: ${figure(alone)}`,
    ours: figure(ours),
    target: "",
    met: null,
  });
  const shares = Object.entries(SHARES) as [keyof typeof SHARES, string][];
  return [
    {
      ...row("Input cost, in uncached tokens", ({ cost }) => whole(cost)),
      // A Pi that was refused never made some of the calls, and did not pay for them.
      ...(alone.calls === ours.calls && {
        ours: `${whole(ours.cost)}; ${(ours.cost / alone.cost).toFixed(2)}×`,
        target: "at most half",
        met: ours.cost <= alone.cost / 2,
      }),
    },
    ...shares.map(([name, work]) => row(work, (score) => `${percent(score[name])} of ${whole(score[name].length)}`)),
    row("Requests that the provider refused", ({ refused, calls }) => `${refused}; ${calls} recorded replies reached`),
  ];
}
