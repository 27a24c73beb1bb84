/**
 * What a measure counts, with the tokens that one of each is expected to cost before a model has reported anything,
 * and how far models differ from that (a standard deviation).
 */
export const FEATURES = [
  // Each character of text falls in exactly one of these, by its own class and that of the one before it.
  { name: "wordStart", prior: 0.7, spread: 0.15 },
  { name: "letter", prior: 0.04, spread: 0.03 },
  { name: "capitalRun", prior: 0.2, spread: 0.1 },
  { name: "hump", prior: 1.3, spread: 0.2 },
  { name: "digit", prior: 0.35, spread: 0.25 },
  { name: "symbolStart", prior: 0.85, spread: 0.2 },
  { name: "symbolRun", prior: 0.24, spread: 0.1 },
  { name: "space", prior: 0.28, spread: 0.15 },
  { name: "tab", prior: 0.6, spread: 0.4 },
  { name: "repeat", prior: 0.03, spread: 0.08 },
  { name: "breakAfterSymbol", prior: 0.7, spread: 0.4 },
  { name: "lineBreak", prior: 0.85, spread: 0.4 },
  { name: "alphabet", prior: 0.4, spread: 0.15 },
  { name: "ideograph", prior: 0.95, spread: 0.25 },
  { name: "rare", prior: 1.35, spread: 0.5 },
  // What a provider adds around the text.
  { name: "message", prior: 4, spread: 4 },
  { name: "userTurn", prior: 0, spread: 2 },
  { name: "toolCall", prior: 20, spread: 15 },
  { name: "argument", prior: 6, spread: 6 },
  // Some providers bill arguments as JSON, where quotes, tabs and line breaks are escaped.
  { name: "escape", prior: 0.2, spread: 0.5 },
  { name: "image", prior: 50, spread: 300 },
  { name: "megapixel", prior: 1300, spread: 500 },
  // Counted in tokens, so its weight is the share of thinking that the provider bills again.
  { name: "thinking", prior: 0.85, spread: 0.5 },
  // The fixed part of a request: a provider's preamble, and a prompt that the history does not hold.
  { name: "request", prior: 0, spread: 300 },
  { name: "unrecordedPrompt", prior: 3000, spread: 10_000 },
] as const;

type FeatureName = (typeof FEATURES)[number]["name"];

/** Each feature's place in a measure. */
export const AT = Object.fromEntries(FEATURES.map(({ name }, index) => [name, index])) as Record<FeatureName, number>;

/** How many of the features, from the first, count characters. */
export const CHARACTER_FEATURES = AT.rare + 1;

export const PRIOR_WEIGHTS: readonly number[] = FEATURES.map(({ prior }) => prior);

export function dot(a: readonly number[], b: readonly number[]): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] as number);
  return sum;
}
