import type { SecretMatch } from "@plimsoll/core/privacy/secrets";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

/**
 * These report more than the secret, or need a file. Core's patterns cover them. `filter-comments` lets a comment turn
 * scanning off, which text from a tool must not be able to do.
 */
const LEFT_OUT = /-(?:aws|gcp|basicauth|database-connection-string|privatekey|filter-comments)$/;

/** The rules see only words that could be tokens. That is far less text, and no word is long enough to slow them. */
const WORD = /(?<![\w+/=.:-])[\w+/=.:-]{20,2000}/g;
const TOKEN_LIKE = /\d|[A-Za-z]{30}/;

let reported: SecretMatch[] = [];

/** Secretlint's own runner is asynchronous and reads files. Its rules need only this much of it. */
const scanners = rules
  .filter(({ meta }) => !LEFT_OUT.test(meta.id))
  .map(({ meta, create }) => {
    const rule = meta.id.replace("@secretlint/secretlint-rule-", "");
    const report = ({ range: [start, end] }: { range: [number, number] }): void => {
      reported.push({ rule, start, end });
    };
    return create({ createTranslator: () => () => "", report } as never, {});
  });

/** The tokens that secretlint's recommended rules know by their form. */
export function vendorTokens(text: string): SecretMatch[] {
  const words = [...text.matchAll(WORD)].filter(([word]) => TOKEN_LIKE.test(word));
  if (words.length === 0) return [];
  const content = words.map(([word]) => word).join("\n");
  reported = [];
  for (const scanner of scanners) scanner.file?.({ content, ext: "" } as never);
  let [index, offset] = [0, 0];
  return reported
    .sort((a, b) => a.start - b.start)
    .map(({ rule, start, end }) => {
      for (let word = words[index]; word && start > offset + word[0].length; word = words[++index]) {
        offset += word[0].length + 1;
      }
      const shift = (words[index]?.index ?? 0) - offset;
      return { rule, start: start + shift, end: Math.min(end, offset + (words[index]?.[0].length ?? 0)) + shift };
    });
}
