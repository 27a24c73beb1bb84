import { diffChars } from "diff";
import { type KeyPath, SETTINGS, shapeAt } from "./shape.ts";

/** The share of two names' letters that may differ for one to pass as a slip for the other. */
const MAX_DIFFERENCE = 0.25;

/** The key that an unknown one was most likely meant to be: misspelt, written with dots, or in the wrong section. */
export function nearestKey(unknown: KeyPath): KeyPath | undefined {
  const outer = unknown.slice(0, -1);
  const [name = "", ...rest] = (unknown.at(-1) ?? "").split(".");
  const section = shapeAt(outer);
  const names = section?.kind === "group" ? section.fields.map((field) => field.name) : [];
  const sibling = closest(name, names);
  if (sibling !== undefined) {
    const path = [...outer, sibling];
    const whole = [...path, rest.join(".")];
    return rest.length === 0 ? path : shapeAt(whole) ? whole : (nearestKey(whole) ?? path);
  }
  const moved = closest(
    rest.at(-1) ?? name,
    SETTINGS.flatMap(({ path }) => path.slice(-1)),
  );
  return moved === undefined ? undefined : homeOf(moved);
}

/** The setting that has this name, if only one has. */
export function homeOf(name: string): KeyPath | undefined {
  const homes = SETTINGS.filter(({ path }) => path.at(-1) === name);
  return homes.length === 1 ? homes[0]?.path : undefined;
}

function closest(name: string, candidates: string[]): string | undefined {
  let best: { candidate: string; difference: number } | undefined;
  for (const candidate of candidates) {
    const letters = name.length + candidate.length;
    if (Math.abs(name.length - candidate.length) > letters * MAX_DIFFERENCE) continue;
    const changes = diffChars(name, candidate, { ignoreCase: true }).filter((part) => part.added || part.removed);
    const difference = changes.reduce((sum, part) => sum + part.count, 0) / letters;
    if (difference <= MAX_DIFFERENCE && difference < (best?.difference ?? 1)) best = { candidate, difference };
  }
  return best?.candidate;
}
