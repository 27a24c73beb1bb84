/** What a switch does to a request, in words. Recorded and imagined calls share them. */

import type { Model } from "@plimsoll/core/models/model";
import { sum } from "@plimsoll/core/usage/apportion";
import { counted } from "@plimsoll/core/usage/figures";
import type { Basis } from "../api/session-views.ts";
import type { Effect, Tone } from "./switch-views.ts";

/** An entry that an effect is about. It is labelled last, and only if it is listed. */
export interface Share {
  entryId: string;
  tokens: number;
  /** In place of the entry's opening words. */
  label?: string;
}

export interface Finding extends Omit<Effect, "entries" | "count"> {
  shares: Share[];
}

export function finding(tone: Tone, text: string, basis: Basis | null = null, shares: Share[] = []): Finding {
  return { tone, text, basis, shares };
}

/** `3 messages (12,345 tokens)` */
export function amountOf(shares: readonly Share[], noun = "message", plural?: string): string {
  return `${counted(shares.length, noun, plural)} (${counted(sum(shares.map(({ tokens }) => tokens)), "token")})`;
}

export function thinkingLost(shares: Share[]): Finding {
  if (shares.length === 0) return finding("neutral", "None is lost.");
  const text = `The thinking in ${amountOf(shares, "reply", "replies")} is dropped: it is valid only for the model that wrote it.`;
  return finding("warning", text, "estimated", shares);
}

/** `holders` are the messages that hold the images. */
export function imagesSent(images: number, holders: Share[], model: Model | undefined): Finding {
  if (images === 0) return finding("neutral", "None in the request.");
  const subject = counted(images, "image");
  if (!model) return finding("warning", `It is not known whether the model takes the ${subject}.`, "reported", holders);
  return model.acceptsImages
    ? finding("success", `The model takes the ${subject}.`, "reported", holders)
    : finding(
        "warning",
        `The model takes only text, so Pi puts a note in place of the ${subject}.`,
        "reported",
        holders,
      );
}
