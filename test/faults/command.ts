// The built `plimsoll` command, on a scratch agent directory.
import { dirname } from "node:path";
import { commandIn } from "../support/command.ts";

export { cacheDatabasePath as databaseIn } from "@plimsoll/engine/storage/cache-location";

export const hasNoFileLimit = process.platform === "win32";

export const commandOn = (agentDir: string, maxFileKb?: number) =>
  commandIn({ home: dirname(agentDir), agentDir }, maxFileKb);

export const run = (agentDir: string, args: string[], maxFileKb?: number) =>
  commandOn(agentDir, maxFileKb).run(...args);

/** What a command that must succeed prints. */
export async function answer(agentDir: string, ...args: string[]) {
  const { status, stdout, stderr } = await run(agentDir, [...args, "--json"]);
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** Asks the inspector at an address. A failure is its `{ error }`. */
export const askerOf =
  (url: string) =>
  async (name: string, input: object = {}) => {
    const address = new URL(url);
    address.pathname = `/api/${name}`;
    return (await fetch(address, { method: "POST", body: JSON.stringify(input) })).json();
  };
