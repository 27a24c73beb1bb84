import { highest, type Restriction, withheldText } from "./levels.ts";
import type { Secret } from "./secrets.ts";

/** What makes some text private. */
export type Label = ({ kind: "restricted" } & Restriction) | { kind: "secret"; secret: Secret };

export interface Span {
  start: number;
  end: number;
  label: Label;
}

/** Spans in order, with none overlapping. Restricted text takes in what it touches; `secretOf` names a joined secret. */
export function disjoint(spans: readonly Span[], secretOf: (rule: string, span: Span) => Secret): Span[] {
  const result: Span[] = [];
  const joined = new Set<Span>();
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    const bothRestricted = last?.label.kind === "restricted" && span.label.kind === "restricted";
    if (!last || span.start > last.end || (span.start === last.end && !bothRestricted)) {
      result.push({ ...span });
      continue;
    }
    if (span.end > last.end) joined.add(last);
    last.end = Math.max(last.end, span.end);
    if (span.label.kind === "secret") continue;
    const level = last.label.kind === "restricted" ? last.label.level : undefined;
    if (highest([level, span.label.level]) !== level) last.label = span.label;
  }
  for (const span of joined) {
    if (span.label.kind === "secret") span.label = { kind: "secret", secret: secretOf(span.label.secret.rule, span) };
  }
  return result;
}

/** Stands for a value on screen. Its length says nothing of the value's. */
export const MASK = "••••••••••••";

const HIDDEN: Secret = { rule: "", value: "", placeholder: MASK };

/** For a screen. The ranges may overlap. */
export function hidden(text: string, ranges: readonly Omit<Span, "label">[]): string {
  const spans = ranges.map(({ start, end }): Span => ({ start, end, label: { kind: "secret", secret: HIDDEN } }));
  return masked(
    text,
    disjoint(spans, () => HIDDEN),
  );
}

/** `spans` are disjoint. */
export function masked(text: string, spans: readonly Span[]): string {
  let [result, from] = ["", 0];
  for (const { start, end, label } of spans) {
    result +=
      text.slice(from, start) + (label.kind === "secret" ? label.secret.placeholder : withheldText(label.level));
    from = end;
  }
  return result + text.slice(from);
}
