import { type Branch, isSent } from "../history/branch.ts";
import type { Message } from "../history/message.ts";
import { imagesOf } from "../history/message.ts";
import type { ImageRoom } from "./last-step.ts";

/** Messages before `foldEnd` are folded, those from `tailFrom` stay as they are, and any between are quoted as text. */
export interface Cut {
  foldEnd: number;
  tailFrom: number;
}

export interface TailRoom {
  /** For what the model has not yet seen, beside the user's message. */
  fresh: number;
  /** For the steps before that. */
  recent: number;
  images: ImageRoom;
  tokensIn(from: number, to: number): number;
}

export function lastReplyAt(branch: Branch): number {
  return branch.messages.findLastIndex((message) => message.role === "assistant" && isSent(message));
}

/** Where the part starts that the model has yet to see, with the calls that it answers. */
export function freshFrom(branch: Branch): number {
  const replyAt = lastReplyAt(branch);
  if (replyAt >= 0 && branch.exchanges.at(-1)?.replyAt === replyAt) return replyAt;
  if (branch.requestAt <= replyAt) return replyAt + 1 < branch.length ? replyAt + 1 : Math.max(0, replyAt);
  // A request is often about what came just before it, such as the output of the user's own command.
  let from = branch.requestAt;
  for (let at = from - 1; branch.messages[at]?.role === "note"; at--) if (isSent(branch.at(at))) from = at;
  return from;
}

export function chooseCut(branch: Branch, room: TailRoom): Cut {
  const fresh = freshFrom(branch);
  const { requestAt, length } = branch;
  const isNewRequest = requestAt > lastReplyAt(branch);
  const fits = (from: number): boolean =>
    room.tokensIn(from, length) - (requestAt >= from ? room.tokensIn(requestAt, requestAt + 1) : 0) <= room.fresh &&
    fitsImages(
      branch.messages.slice(from).filter((message) => message !== branch.messages[requestAt]),
      room.images,
    );
  // A provider wants the signed thinking of an open tool loop back, and may reject it after a changed prefix.
  const isSignedLoop = !isNewRequest && branch.messages.slice(requestAt + 1).some(isSigned);
  if (isSignedLoop || !fits(fresh)) {
    return { foldEnd: fresh, tailFrom: isNewRequest && fits(requestAt) ? requestAt : length };
  }
  let tailFrom = fresh;
  for (let at = fresh - 1; at >= 0 && room.tokensIn(at, fresh) <= room.recent && fits(at); at--) {
    const message = branch.at(at);
    if (message.role !== "toolResult" && isSent(message)) tailFrom = at;
  }
  return { foldEnd: tailFrom, tailFrom };
}

export function fitsImages(messages: readonly Message[], room: ImageRoom): boolean {
  const images = messages.flatMap(imagesOf);
  const bytes = images.reduce((sum, image) => sum + image.data.length, 0);
  return images.length === 0 || (images.length <= room.count && bytes <= room.bytes);
}

export function isSigned(message: Message): boolean {
  return message.content.some(
    (block) =>
      (block.type === "thinking" && block.thinkingSignature) || (block.type === "toolCall" && block.thoughtSignature),
  );
}
