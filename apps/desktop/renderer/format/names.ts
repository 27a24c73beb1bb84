/** A model's id without its provider. */
export function modelName(model: string): string {
  return model.slice(model.indexOf("/") + 1);
}

/** The last folder of a project's path, whichever system wrote it. */
export function projectName(cwd: string): string {
  return cwd.split(/[\\/]/).findLast(Boolean) ?? (cwd || "No project");
}
