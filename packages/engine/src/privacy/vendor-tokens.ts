import type { SecretMatch } from "@plimsoll/core/privacy/secrets";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

/**
 * These report more than the secret, or need a file. Core's patterns cover them. `filter-comments` lets a comment turn
 * scanning off, which text from a tool must not be able to do.
 */
const LEFT_OUT = /-(?:aws|gcp|basicauth|database-connection-string|privatekey|filter-comments)$/;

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
export function vendorTokens(content: string): SecretMatch[] {
  reported = [];
  for (const scanner of scanners) scanner.file?.({ content, ext: "" } as never);
  return reported;
}
