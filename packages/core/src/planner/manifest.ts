/** A request as a list of items: what it holds, what it leaves out, and why. */

import { firstLine } from "../fold/excerpt.ts";
import type { FoldCause, Section, SectionKind } from "../fold/fold.ts";
import { describeCall } from "../fold/ledger.ts";
import { type Branch, handleOf, isSent } from "../history/branch.ts";
import type { ContentKind } from "../history/content-kind.ts";
import { imagesOf, type Message, type NoteMessage, textOf } from "../history/message.ts";
import { once } from "../history/once.ts";
import { quote, textOfRope } from "../history/quote.ts";
import { type MeasuresByKind, measureByKind, measureMessage, subtractMeasures } from "../tokens/measure.ts";
import { addedParts, type Layout, type RequestPart, sectionsOf } from "./layout.ts";
import { requestParts } from "./request.ts";

export interface ManifestItem {
  /** Unique in a manifest, and the same on every call that holds the item. A message keeps its key through a fold. */
  key: string;
  /** The stored message that it is or stands for, and that message's handle. A system message has no handle. */
  entryId: string | null;
  handle: string | null;
  /** Its content as it is sent or, if it is left out, as it is stored. A fold's sections are sent a blank line apart. */
  message: Message;
  /** Set if it is a section of a fold or an addition. */
  section: SectionKind | null;
  measures: MeasuresByKind;
  label: string;
  status: "kept" | "shortened" | "leftOut";
  reason: string;
}

export interface Manifest {
  /** In request order. */
  sent: ManifestItem[];
  /** In the branch's order. */
  leftOut: ManifestItem[];
}

/** Why a fold was made, to follow "Folded because". */
export const FOLD_CAUSES: Record<FoldCause, string> = {
  budget: "the request passed the soft limit",
  cost: "resending cost more than rewriting",
  cacheLost: "the cache was lost anyway",
  images: "there were too many images",
  compaction: "the session was compacted",
  historyChanged: "the history had changed under the last fold",
  revoked: "text that had been added was withdrawn",
  requested: "a fold was asked for",
};

const SECTIONS: Record<SectionKind, { kind: ContentKind; reason: string }> = {
  frame: { kind: "other", reason: "Tells the model what the text around it is" },
  userWords: { kind: "user", reason: "Your words outlast every fold" },
  lastAnswer: { kind: "assistant", reason: "The answer that you were replying to" },
  conclusion: { kind: "assistant", reason: "An earlier turn's conclusion" },
  summary: { kind: "summary", reason: "A summary of earlier work" },
  note: { kind: "other", reason: "Recent output of your command or an extension" },
  steps: { kind: "summary", reason: "Stands for the folded tool calls" },
  files: { kind: "summary", reason: "Names the files whose text is not shown" },
  openErrors: { kind: "summary", reason: "Failures that are still open" },
  workingSet: { kind: "workingSet", reason: "The latest text of what is being worked on" },
  artifact: { kind: "toolResult", reason: "A recent large output, which the model can search" },
  lastStep: { kind: "toolResult", reason: "The latest step, quoted as text" },
  snippet: { kind: "workingSet", reason: "From the project, as your request names it" },
  pin: { kind: "pins", reason: "You pinned it" },
  habit: { kind: "pins", reason: "A habit that the persona has formed" },
  memory: { kind: "pins", reason: "A stored memory" },
  retrieved: { kind: "summary", reason: "Retrieved, as it matches your request" },
};

const LABEL_CHARACTERS = 120;

const measuresOnce = once(measureByKind);

/** By their text, which holds their handle. Each fold has the user's words again, so the folds share these items. */
const itemsOfWords = once((_: Branch) => new Map<string, ManifestItem>());

/** The manifest of the call to `model` that follows the branch's first `length` messages. */
export function manifestOf(branch: Branch, layout: Layout, model: string, length: number = branch.length): Manifest {
  const sent = requestParts(branch, layout, length).flatMap((part) => itemsOfPart(branch, layout, part, model));
  const held = new Set(sent.map(({ key }) => key));
  const inWorkingSet = sourcesOfWorkingSet(layout);
  const leftOut = branch.messages.slice(0, length).flatMap((message): ManifestItem[] => {
    if (held.has(message.id) || (message.role === "note" && message.content.length === 0)) return [];
    const reason = inWorkingSet.has(message.id) ? "Folded; the working set has text from it" : absenceOf(message);
    return [{ ...itemOf(branch, message, model), status: "leftOut", reason }];
  });
  return { sent, leftOut };
}

/** The items in one message of a request. */
export function itemsOfPart(branch: Branch, layout: Layout, part: RequestPart, model: string): ManifestItem[] {
  const isInFold = layout.prefix.includes(part) && !addedParts(layout).includes(part);
  if (part.kind === "extended") {
    const result = { ...part.message, content: part.message.content.slice(0, -1) };
    const item: ManifestItem = { ...itemOf(branch, result, model), status: "kept", reason: "Came after the last fold" };
    return [item, ...sectionItems(branch, part.message, part.sections, isInFold)];
  }
  if (part.kind === "added" && part.sections.length > 0) {
    return sectionItems(branch, part.message, part.sections, isInFold);
  }
  const item = itemOf(branch, part.message, model);
  const keptFor = (reason: string): ManifestItem[] => [{ ...item, status: "kept", reason }];
  if (part.message.role === "system") return keptFor("Sent with every call");
  if (part.kind === "added") return keptFor("Its call is gone, so it is sent as quoted text");
  if (!isInFold) return keptFor(layout.fold ? "Came after the last fold" : "Nothing is folded yet");
  if (part.message.role === "user") return keptFor("Your words outlast every fold");
  const stored = branch.at(branch.positionOf(part.message.id) ?? -1);
  if (stored.content.length === part.message.content.length) return keptFor("In the recent tail");
  return [{ ...item, status: "shortened", reason: "In the recent tail, without its thinking" }];
}

function itemOf(branch: Branch, message: Message, model: string): Omit<ManifestItem, "status" | "reason"> {
  const at = message.role === "system" ? undefined : branch.positionOf(message.id);
  const { thinking, ...others } = measuresOnce(message);
  // Thinking is sent only to the model that wrote it.
  const isOwn = message.role === "assistant" && message.model === model;
  return {
    key: message.id,
    entryId: message.id,
    handle: at === undefined ? null : handleOf(at),
    message,
    section: null,
    measures: isOwn && thinking ? { thinking, ...others } : others,
    label: at === undefined ? "System prompt and tools" : labelAt(branch, at),
  };
}

function sectionItems(branch: Branch, holder: Message, sections: Section[], isInFold: boolean): ManifestItem[] {
  const claimed = new Set<string>();
  return sections.map((section, index) => {
    const original = section.at === undefined ? undefined : branch.at(section.at);
    const key = original && isInFold && !claimed.has(original.id) ? original.id : `${holder.id}:${index}`;
    claimed.add(key);
    // The sections share one message, so its framing is counted once.
    const place = { key, time: holder.time, isInFold, isFramed: index === 0 && holder.role === "note" };
    if (section.kind !== "userWords" || key !== original?.id || place.isFramed)
      return sectionItem(branch, section, place);
    const [items, text] = [itemsOfWords(branch), textOfRope(section.rope)];
    if (!items.has(text)) items.set(text, sectionItem(branch, section, { ...place, time: original.time }));
    return items.get(text) as ManifestItem;
  });
}

function sectionItem(
  branch: Branch,
  section: Section,
  { key, time, isInFold, isFramed }: { key: string; time: number; isInFold: boolean; isFramed: boolean },
): ManifestItem {
  const { at, images, kind, shortened } = section;
  const original = at === undefined ? undefined : branch.at(at);
  const text = textOfRope(section.rope);
  const bare: NoteMessage = { role: "note", source: "extension", id: key, time, content: [] };
  const pictures = original && images ? imagesOf(original).slice(-images) : [];
  const message: NoteMessage = { ...bare, content: [{ type: "text", text }, ...pictures] };
  const whole = measureMessage(message);
  const measure = isFramed ? whole : subtractMeasures(whole, measureMessage(bare));
  const isReply = kind === "lastStep" && original?.role === "assistant";
  const isRevived = !isInFold && kind === "workingSet";
  const reason = isRevived ? "Brought back, as it is in use again" : (section.reason ?? SECTIONS[kind].reason);
  return {
    key,
    entryId: original?.id ?? null,
    handle: at === undefined ? null : handleOf(at),
    message,
    section: kind,
    measures: { [isReply ? "assistant" : SECTIONS[kind].kind]: measure },
    label: at === undefined ? labelOfSection(section, text) : labelAt(branch, at),
    status: shortened ? "shortened" : "kept",
    reason: shortened ? `${reason}; cut to fit` : reason,
  };
}

function absenceOf(message: Message): string {
  if (message.role === "assistant" && !isSent(message)) {
    return `${message.outcome === "error" ? "Failed" : "Aborted"} replies are never sent`;
  }
  if (message.role === "note" && message.source === "compaction") return "The fold stands in for this summary";
  return message.role === "user" ? "Folded; your messages outgrew their share" : "Folded; it can be recalled";
}

function sourcesOfWorkingSet(layout: Layout): Set<string> {
  const ropes = sectionsOf(layout).flatMap(({ kind, rope }) => (kind === "workingSet" ? rope : []));
  return new Set(ropes.flatMap((piece) => (typeof piece === "string" ? [] : piece.source.id)));
}

/** Its first line, unless that is meant for the model alone: a record's reference, or a frame's tag. */
function labelOfSection({ record, rope }: Section, text: string): string {
  const words = record && rope.filter((piece) => typeof piece !== "string");
  if (words?.length) return lineOf(textOfRope(words));
  const [, closes, tag] = /^<(\/?)([\w-]+)>/.exec(text) ?? [];
  if (tag) return `${closes ? "End" : "Start"} of ${tag.replaceAll("-", " ")}`;
  return lineOf(text.split("\n", 1).join()).replace(/:$/, "");
}

function labelAt(branch: Branch, at: number): string {
  const message = branch.at(at);
  const exchange = branch.exchangeAt(at);
  if (exchange) return lineOf(textOfRope(describeCall(exchange)));
  const said = lineOf(textOf(message));
  if (said || message.role !== "assistant") return said || (imagesOf(message).length > 0 ? "Image" : "Empty message");
  const calls = message.content.flatMap((call, block) =>
    call.type === "toolCall" ? textOfRope(describeCall({ reply: message, block, call })) : [],
  );
  return lineOf(calls.join(", ") || message.errorMessage || (message.content.length > 0 ? "Thinking" : "Empty reply"));
}

/** Without control characters, as it may be printed in a terminal. */
function lineOf(text: string): string {
  const line = textOfRope(firstLine(quote({ id: "", field: "", text }), LABEL_CHARACTERS));
  return line.replace(/[\s\p{Cc}]+/gu, " ").trim();
}
