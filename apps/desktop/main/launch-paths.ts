import { resolve } from "node:path";

/** The paths on a command line. When Electron runs a checkout, the first of them is the app itself. */
export function launchPaths(argv: string[], cwd: string, packaged: boolean): string[] {
  return argv
    .slice(1)
    .filter((arg) => !arg.startsWith("-"))
    .slice(packaged ? 0 : 1)
    .map((path) => resolve(cwd, path));
}
