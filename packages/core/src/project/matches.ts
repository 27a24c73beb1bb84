/** Finds what a request names in the index. A name that could mean many things means none. */

import type { Mention } from "./mentions.ts";
import type { Declaration, ProjectSource } from "./source.ts";

export type Match =
  | { kind: "declaration"; path: string; declaration: Declaration }
  | { kind: "line"; path: string; line: number }
  | { kind: "file"; path: string };

const MOST_MEANINGS = 2;

/** Tests and type stubs repeat the names of the code that they are about. */
const SECONDARY = /(?:^|\/)(?:tests?|__tests__|__mocks__|fixtures)\/|[._](?:test|spec)\.\w+$|\.d\.[cm]?ts$|\.pyi$/;

/** Without a folder, these mean the one at the top, even if that has yet to be written. */
const CONVENTIONAL = /^(?:[A-Z_]+\.\w+|\.[^/]+|(?:package|tsconfig)\.json|(?:Cargo|pyproject)\.toml|go\.mod)$/;

/** The most exact first. `root` is the project's folder, by which absolute paths are known. */
export function matchesOf(mentions: readonly Mention[], source: ProjectSource, root: string): Match[] {
  const places = mentions.flatMap((mention): Match[] => {
    const path = mention.kind === "path" && fileMeant(mention.text, source, root);
    if (!path) return [];
    return [mention.line ? { kind: "line", path, line: mention.line } : { kind: "file", path }];
  });
  const named = new Set(places.map(({ path }) => path));
  const symbols = mentions.filter((mention) => mention.kind === "symbol");
  // A name that has one meaning tells which file the others are from.
  for (const [only, other] of symbols.map((symbol) => declaredAs(symbol, source, named))) {
    if (only && !other) named.add(only.path);
  }
  const declared = symbols.flatMap((symbol) => declaredAs(symbol, source, named));
  const exact = [...places.filter(({ kind }) => kind === "line"), ...declared];
  return [...exact, ...places.filter(({ path }) => !exact.some((match) => match.path === path))];
}

function fileMeant(written: string, source: ProjectSource, root: string): string | undefined {
  const [folder, slashed] = [`${root.replaceAll("\\", "/")}/`, written.replaceAll("\\", "/")];
  const whole = slashed.replace(/^file:\/\/(?:\/(?=\w:))?/, "");
  const path = whole.startsWith(folder) ? whole.slice(folder.length) : whole.replace(/^\.\//, "");
  const files = source.filesNamed(path.slice(path.lastIndexOf("/") + 1));
  if (files.includes(path)) return path;
  if (CONVENTIONAL.test(path)) return undefined;
  const endingSo = files.filter((file) => file.endsWith(`/${path}`));
  return endingSo.length === 1 ? endingSo[0] : undefined;
}

function declaredAs(
  { text, owner, isGeneric }: Extract<Mention, { kind: "symbol" }>,
  source: ProjectSource,
  named: ReadonlySet<string>,
): Match[] {
  type Found = Declaration & { path: string };
  const isOwned = (each: Found): boolean => owner !== "" && each.owner.toLowerCase() === owner.toLowerCase();
  const preferences: ((each: Found) => boolean)[] = [
    isOwned,
    ({ path }) => named.has(path),
    ({ path }) => !SECONDARY.test(path),
    (each) => each.owner === "",
  ];
  let found = source.declarationsNamed(text).filter((each) => !isGeneric || isOwned(each));
  for (const isPreferred of preferences) if (found.some(isPreferred)) found = found.filter(isPreferred);
  if (found.length > MOST_MEANINGS) return [];
  return found.map(({ path, ...declaration }) => ({ kind: "declaration", path, declaration }));
}
