// Real Pi with the built extension, and a few moves that tests of its tools and commands share.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { type Pi, type PiOptions, startPi } from "./pi.ts";
import { textOf } from "./provider-dialect.ts";

export const DIST = join(import.meta.dirname, "../../dist");

export const startWithPlimsoll = (options: PiOptions = {}, settings?: object) =>
  startPi({
    extensions: [join(DIST, "extension.js")],
    ...options,
    agentFiles: { ...(settings && { "plimsoll.json": settings }), ...options.agentFiles },
  });

/** Has the model call a tool, and returns the result as the provider was sent it. */
export async function callTool(pi: Pi, name: string, values: Record<string, unknown>) {
  pi.provider.script({ calls: [{ name, arguments: values }] }, "Noted.");
  await pi.prompt("Go on.");
  return textOf(
    ...pi.provider
      .lastRequest()
      .messages.filter(({ role }) => role === "tool")
      .slice(-1),
  );
}

/** Sends a prompt that must succeed, and returns the text of its request. */
export async function ask(pi: Pi, request: string, reply = "Noted.") {
  pi.provider.script(reply);
  await pi.prompt(request);
  expect(pi.errors).toEqual([]);
  return pi.provider.lastRequest().text;
}

/** The first id of a pin, a fact or an agreement. */
export const idIn = (text: string) => /\b[pfa]-[\da-f]{10}/.exec(text)?.[0] ?? "no id";

export const toolNames = (pi: Pi) => pi.provider.lastRequest().tools.map(({ name }) => name);

/** The files in a folder of Plimsoll's own, at any depth. */
export function storedFiles(pi: Pi, folder = "") {
  const root = join(pi.agentDir, "plimsoll", folder);
  const paths = existsSync(root) ? readdirSync(root, { recursive: true }).map((name) => join(root, `${name}`)) : [];
  return paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}
