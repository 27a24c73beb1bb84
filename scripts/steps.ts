import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { fromRoot, run } from "./bootstrap/project.js";

/** Runs a dependency's command with this Node, and returns its exit status. */
export function runTool(packageName: string, command: string, args: string[] = []): number {
  const folder = fromRoot("node_modules", packageName);
  const { bin } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  return run(process.execPath, [`${folder}/${bin[command]}`, ...args]);
}

export function buildOrExit(): void {
  const status = run(process.execPath, ["scripts/build.ts"]);
  if (status !== 0) process.exit(status);
}

/** Turns this process into the built `plimsoll` command. */
export async function runCommand(args: string[]): Promise<void> {
  // npm moves to the project's root, but a relative path means one in the user's folder.
  process.chdir(process.env.INIT_CWD ?? ".");
  const cli = fromRoot("dist/cli.js");
  process.argv = [process.execPath, cli, ...args];
  await import(pathToFileURL(cli).href);
}
