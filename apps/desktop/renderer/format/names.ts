/** A model's id without its provider. */
export function modelName(model: string): string {
  return model.slice(model.indexOf("/") + 1);
}

/** The last folder of a project's path, whichever system wrote it. */
export function projectName(cwd: string): string {
  return cwd.split(/[\\/]/).findLast(Boolean) ?? (cwd || "No project");
}

/** Names each of these folders, with as many of its parents as tell it from the others. */
export function projectNames(folders: Iterable<string>, depth = 1): Map<string, string> {
  const partsOf = (cwd: string): string[] => cwd.split(/[\\/]/).filter(Boolean);
  const byName = Map.groupBy(folders, (cwd) => partsOf(cwd).slice(-depth).join("/") || projectName(cwd));
  return new Map(
    [...byName].flatMap(([name, alike]): [string, string][] =>
      alike.length > 1 && alike.some((cwd) => partsOf(cwd).length > depth)
        ? [...projectNames(alike, depth + 1)]
        : alike.map((cwd) => [cwd, name]),
    ),
  );
}
