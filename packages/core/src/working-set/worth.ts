import { textOf } from "../history/message.ts";
import { baseName } from "./file-event.ts";
import type { KnownFile } from "./known-file.ts";
import type { Workspace } from "./workspace.ts";

/** Ages are counted in calls, and level off here. */
export const NEVER = 400;

/**
 * How likely an edit is to need some lines soon, up to a constant. In recorded sessions the chance falls with the time
 * since the file was last used, and more slowly with the time since these lines were edited or seen.
 */
export function worthOf(sinceUsed: number, sinceEdited: number, sinceSeen: number): number {
  const decay = (age: number, power: number): number => (1 + Math.min(age, NEVER) / 3) ** -power;
  return decay(sinceUsed, 1) * decay(sinceEdited, 0.3) * decay(sinceSeen, 0.25);
}

/** Something that the user or the model said. */
export interface Remark {
  at: number;
  text: string;
  /** In lower case. People say "the theme" more often than "theme.ts". */
  words: Set<string>;
}

/** A paste may name anything, so only a message's two ends count as talk. */
const TALK_CHARACTERS = 2000;

/** What was said from a position on, newest first. */
export function talkFrom({ branch }: Workspace, from: number, to: number = branch.length): Remark[] {
  const talk: Remark[] = [];
  for (let at = to - 1; at >= Math.max(0, from); at--) {
    const message = branch.at(at);
    if (message.role !== "user" && message.role !== "assistant") continue;
    const whole = textOf(message);
    if (whole === "") continue;
    const text =
      whole.length > 2 * TALK_CHARACTERS
        ? `${whole.slice(0, TALK_CHARACTERS)} ${whole.slice(-TALK_CHARACTERS)}`
        : whole;
    const words = new Set(text.toLowerCase().match(/[\p{L}\p{N}_-]+/gu));
    talk.push({ at, text, words });
  }
  return talk;
}

/** When a file last came up without being opened: in a search of many files, or in talk. */
export function noticedAt(file: KnownFile, talk: readonly Remark[]): number {
  if (talk.length === 0) return file.matchedAt;
  const name = baseName(file.path);
  const stem = name.replace(/\.\w+$/, "").toLowerCase();
  const remark = talk.find(({ text, words }) => text.includes(name) || words.has(stem));
  return Math.max(file.matchedAt, remark?.at ?? -1);
}

const INSTRUCTIONS = /^(?:SKILL|AGENTS|CLAUDE)\.md$/;

/** Whether a file steers the turn however long ago it was read: a skill, or a plan that the user's request names. */
export function isGuide(file: KnownFile, { branch }: Workspace, request: Remark | undefined): boolean {
  const name = baseName(file.path);
  return INSTRUCTIONS.test(name) ? file.usedAt > branch.requestAt : file.usedAt >= 0 && !!request?.text.includes(name);
}
