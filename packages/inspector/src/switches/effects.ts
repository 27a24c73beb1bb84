/** What a switch does to a request, in words. Recorded and imagined calls share them. */

import { cachePricesOf } from "@plimsoll/core/budget/cache-prices";
import { promptTokens } from "@plimsoll/core/history/message";
import type { Model } from "@plimsoll/core/models/model";
import { sum } from "@plimsoll/core/usage/apportion";
import { counted, dollars, whole } from "@plimsoll/core/usage/figures";
import type { Basis } from "../api/session-views.ts";
import type { AnalysedCall } from "../session/call-analysis.ts";
import type { Effect, Tone } from "./switch-views.ts";

/** An entry that an effect is about. It is labelled last, and only if it is listed. */
export interface Share {
  entryId: string;
  tokens: number;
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

/** The miss is the Cost tab's own: that of the first of the new model's calls to be billed. */
export function cacheAsBilled(calls: readonly AnalysedCall[]): Finding {
  const billed = calls.find(({ usage }) => promptTokens(usage) > 0);
  if (!billed) return finding("neutral", "No call reported any usage.");
  const { miss, usage, number, record } = billed;
  const shares = [{ entryId: record.id, tokens: miss?.tokens ?? promptTokens(usage) }];
  if (miss) {
    const cost = miss.cost > 0 ? `, which cost ${dollars(miss.cost)} extra` : "";
    return finding(
      "warning",
      `Call ${number} was billed again for ${whole(miss.tokens)} tokens${cost}.`,
      "estimated",
      shares,
    );
  }
  if (usage.cacheRead > 0) {
    return finding(
      "success",
      `Call ${number} still read ${counted(usage.cacheRead, "token")} from a cache.`,
      "reported",
      shares,
    );
  }
  const paid = usage.cost.input + usage.cost.cacheWrite;
  const text = `Call ${number} sent ${counted(promptTokens(usage), "token")} uncached${paid > 0 ? `, for ${dollars(paid)}` : ""}. No cache miss is counted.`;
  return finding("neutral", text, "reported", shares);
}

/** `reusable` is the size of the last billed request, which is the most that a cache could have saved. */
export function cacheFromCold(tokens: number, reusable: number, model: Model | undefined, basis: Basis): Finding {
  const lost = Math.min(tokens, reusable);
  if (lost === 0) return finding("neutral", "Nothing was cached yet.");
  const opening = `The cache starts cold: ${counted(tokens, "token")} to process`;
  if (!model?.prices.input) return finding("neutral", `${opening}, at no listed price.`, basis);
  const { read, write } = cachePricesOf(model.prices);
  const price = model.prices.input / 1e6;
  const extra = model.prices.cacheRead > 0 ? `, which is ${dollars(lost * (write - read) * price)} extra` : "";
  return finding("warning", `${opening} for ${dollars(tokens * write * price)}${extra}.`, basis);
}
