import type { Origin, ResolvedSettings } from "./layers.ts";
import { DEFAULT_SETTINGS } from "./schema.ts";
import { hasMembers, isRecord, isWithin, type KeyPath, keyOf, shapeAt, valueAt } from "./shape.ts";

export type Source = Origin["source"] | "default";

export interface SettingReport {
  key: string;
  path: KeyPath;
  /** Null where there is none. */
  value: unknown;
  default: unknown;
  source: Source;
}

/** For a section or a map, the source is the last that set anything in it. */
export function reportAt({ settings, origins }: ResolvedSettings, path: KeyPath): SettingReport {
  const origin = origins.findLast((each) => isWithin(each.path, path) || isWithin(path, each.path));
  return {
    key: keyOf(path),
    path,
    value: valueAt(settings, path) ?? null,
    default: valueAt(DEFAULT_SETTINGS, path) ?? null,
    source: origin?.source ?? "default",
  };
}

/** A report for each value at or under `path`. A map's entries are apart, since their sources may differ. */
export function reportsUnder(resolved: ResolvedSettings, path: KeyPath): SettingReport[] {
  const [shape, value] = [shapeAt(path), valueAt(resolved.settings, path)];
  const names = shape && hasMembers(shape) && isRecord(value) ? Object.keys(value) : [];
  if (names.length === 0) return [reportAt(resolved, path)];
  return names.flatMap((name) => reportsUnder(resolved, [...path, name]));
}
