// Real Pi with continuation on, and its built-in `openai` provider pointed at the loopback server.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Pi } from "../support/pi.ts";
import { writeFiles } from "../support/pi-home.ts";
import { EXTENSION, startManagedPi } from "../support/played-work.ts";
import type { RecordedRequest } from "../support/provider.ts";
import type { Wire } from "../support/provider-dialect.ts";

export const ON = { enabled: true, allowProviderStorage: true };
export const WITNESS = join(import.meta.dirname, "../support/witness-extension.ts");
export const ECHO = { thinking: "Try it.", calls: [{ name: "bash", arguments: { command: "echo hello" } }] };

export const startContinued = (options: Parameters<typeof startManagedPi>[0] = {}) =>
  startManagedPi({
    model: "openai/200k",
    providers: { openai: { api: "openai-responses" } },
    extensions: [EXTENSION, WITNESS],
    plimsoll: { nativeContinuation: ON },
    ...options,
  });

export const configure = (pi: Pi, settings: object) => writeFiles(pi.agentDir, { "plimsoll.json": settings });

/** A letter for each request: Continued, Whole and stored, or Pi's own; in lower case if it got an error. */
export function shapes(requests: RecordedRequest[]) {
  const letters = requests.map(({ body, error }) => {
    const letter = body.previous_response_id ? "C" : body.store ? "W" : "P";
    return error ? letter.toLowerCase() : letter;
  });
  return letters.join("");
}

export const payloadsOf = (pi: Pi) => readFileSync(join(pi.home, "payloads.jsonl"), "utf8").trimEnd().split("\n");

/** Pi adds `status` to the calls that it replays. */
const conversation = ({ store: _store, previous_response_id: _handle, input, ...options }: Wire) => ({
  ...options,
  input: input.map(({ status: _status, ...item }: Wire) => item),
});

/** What the server assembled for each call is what the whole request held, options included. */
export function expectSameConversations(pi: Pi, requests = pi.provider.requests) {
  const assembled = requests.filter(({ body, error }) => !(body.previous_response_id && /^Previous/.test(error ?? "")));
  const whole = payloadsOf(pi).map((line) => conversation(JSON.parse(line)));
  expect(assembled.map((request) => conversation(request.assembled))).toEqual(whole);
}
