// Has real Pi do a seeded piece of work: the provider gives the scripted replies, and Pi's own tools really run.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Pi, type PiOptions, startPi } from "./pi.ts";
import type { RecordedRequest } from "./provider.ts";
import { type Call, type Move, Project } from "./work.ts";

export const EXTENSION = join(import.meta.dirname, "../../dist/extension.js");

/** Pi with the built extension, in the project that `workOf` starts from with this seed. */
export function startManagedPi(options: PiOptions & { seed?: number; plimsoll?: object } = {}) {
  return startPi({
    extensions: [EXTENSION],
    ...options,
    files: { ...Object.fromEntries(new Project(options.seed ?? 1).files), ...options.files },
    agentFiles: { ...(options.plimsoll && { "plimsoll.json": options.plimsoll }), ...options.agentFiles },
  });
}

let logs = 0;

/** A test machine need not have ripgrep, nor the project tests. Such commands print their scripted result. */
function runnable(pi: Pi, { name, arguments: values, result, isError }: Call) {
  if (!/^(?:npm|rg|print) /.test(String(values.command))) return { name, arguments: values };
  const file = join(pi.home, `output-${++logs}`);
  writeFileSync(file, result);
  return { name, arguments: { command: `(cd ${pi.home} && tee < output-${logs})${isError ? "; false" : ""}` } };
}

/** Returns the requests that it caused. With `thinking`, each reply thinks first. */
export async function play(pi: Pi, moves: Move[], { thinking = false } = {}): Promise<RecordedRequest[]> {
  const from = pi.provider.requests.length;
  for (const [index, move] of moves.entries()) {
    if (!("user" in move)) continue;
    for (const next of moves.slice(index + 1)) {
      if ("user" in next) break;
      const calls = next.calls.map((call) => runnable(pi, call));
      pi.provider.script({ text: next.text || undefined, calls, thinking: thinking ? "Let me think." : undefined });
    }
    await pi.prompt(move.user);
  }
  return pi.provider.requests.slice(from);
}

/** Whether a request starts with the tools and all the messages of an earlier one. */
export const continues = (later: RecordedRequest, earlier: RecordedRequest) =>
  JSON.stringify([later.tools, later.messages.slice(0, earlier.messages.length)]) ===
  JSON.stringify([earlier.tools, earlier.messages]);

export const isFolded = (request: RecordedRequest) => request.text.includes("<folded-history>");
