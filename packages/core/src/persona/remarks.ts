import { type Message, textOf } from "../history/message.ts";
import { isOffTheRecord, ownWords } from "../memory/user-words.ts";
import { admissibleSentences } from "./exclusions.ts";
import { gist } from "./growth.ts";

/** A message of the user's, as reflection reads it. */
export interface Remark {
  /** Its name in every fork. */
  event: string;
  entryId: string;
  time: number;
  /** Those of its sentences that may count. Nothing else of it is shown to the model. */
  sentences: string[];
  /** The end of the answer that it replies to. */
  answer: string;
}

export interface Conversation {
  stored: readonly Message[];
  /** The same messages, as the reflecting model may see them. */
  filtered: readonly Message[];
  /** When the session became the individual's. */
  since: number;
  read: ReadonlySet<string>;
  /** Whether anything of a message may be stored. */
  mayRetain(text: string): boolean;
}

const MOST_REMARKS = 24;
const LONGEST_MESSAGE = 8000;
const ANSWER_CHARACTERS = 600;
/** How far back a sentence is looked for in what the agent or a tool wrote. */
const ECHO_MESSAGES = 40;

/** The newest unread remarks that fit in `characters`, oldest first. */
export function remarksOf(conversation: Conversation, characters: number): Remark[] {
  const remarks: Remark[] = [];
  let room = characters;
  for (let at = conversation.stored.length - 1; at >= 0 && remarks.length < MOST_REMARKS; at--) {
    const remark = remarkAt(conversation, at);
    const size = remark ? remark.sentences.join().length + remark.answer.length : 0;
    if (!remark || size > room) continue;
    remarks.unshift(remark);
    room -= size;
  }
  return remarks;
}

function remarkAt({ stored, filtered, since, read, mayRetain }: Conversation, at: number): Remark | undefined {
  const { role, id, time, content } = stored[at] as Message;
  const event = `${id}@${time}`;
  if (role !== "user" || time < since || read.has(event)) return undefined;
  const text = textOf({ content });
  if (text.length > LONGEST_MESSAGE || text !== textOf(filtered[at] as Message)) return undefined;
  const admissible = admissibleSentences(ownWords(text).replace(/\0+/g, "\n"));
  if (admissible.length === 0 || !mayRetain(text)) return undefined;
  // "That was off the record" comes afterwards.
  const next = stored.find((message, index) => index > at && message.role === "user");
  if (next && isOffTheRecord(textOf(next))) return undefined;

  const earlier = stored.slice(Math.max(0, at - ECHO_MESSAGES), at);
  const others = earlier.flatMap((message) => (message.role === "user" ? [] : textOf(message)));
  const sentences = admissible.filter((sentence) => {
    const words = sentence.replace(/[.!。！]+$/, "");
    return gist(words) && !others.some((other) => other.includes(words));
  });
  if (sentences.length === 0) return undefined;

  // An answer may repeat the message that it answers.
  const askedAt = stored.findLastIndex((message, index) => index < at && message.role === "user");
  const isRetained = askedAt < 0 || mayRetain(textOf(stored[askedAt] as Message));
  const reply = filtered.slice(askedAt + 1, at).findLast((message) => message.role === "assistant");
  const answer = reply && isRetained ? textOf(reply).slice(-ANSWER_CHARACTERS).toWellFormed() : "";
  return { event, entryId: id, time, sentences, answer };
}
