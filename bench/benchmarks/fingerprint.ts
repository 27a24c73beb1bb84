/** What it costs to tell whether a request extends the last one, beside hashing all of it each time. */

import { createHash } from "node:crypto";
import { PrefixFingerprint } from "@plimsoll/core/adapter/prefix-fingerprint";
import type { Message } from "@plimsoll/core/history/message";
import { whole } from "@plimsoll/core/usage/figures";
import { readSession } from "@plimsoll/pi/session/read-session";
import { percentile, type Row, type Workload } from "../benchmark.ts";

const CALLS = 100;
const TARGET = { messages: 1000, ms: 1 };

/** How a runtime may hand over the messages that it has sent before. */
const HANDOVERS: Record<string, (messages: Message[]) => unknown[]> = {
  "the same objects": (messages) => messages,
  "copied for each call": (messages) => structuredClone(messages),
};

/** Milliseconds of CPU time. That of one thread is counted in the kernel's ticks, which are too coarse for this. */
function timed(work: () => unknown): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

export async function run({ sessions }: Workload): Promise<Row[]> {
  const recorded: Message[] = [];
  for (const path of sessions) readSession(path, ({ message }) => void (message && recorded.push(message)));
  return [100, TARGET.messages, 10_000].flatMap((size) => {
    const history = Array.from({ length: size + 2 * CALLS }, (_, at) => recorded[at % recorded.length] as Message);
    const handovers = Object.entries(HANDOVERS).slice(0, size > TARGET.messages ? 1 : undefined);
    const hashing = Array.from({ length: 5 }, () =>
      timed(() =>
        createHash("sha256")
          .update(JSON.stringify(history.slice(0, size)))
          .digest(),
      ),
    );
    return handovers.map(([name, handOver]) => {
      const chain = new PrefixFingerprint();
      chain.advance("model", history.slice(0, size));
      const times = Array.from({ length: CALLS }, (_, call) => {
        const request = handOver(history.slice(0, size + 2 * (call + 1)));
        return timed(() => chain.advance("model", request));
      });
      const [median, slow] = [percentile(times, 0.5), percentile(times, 0.95)];
      const hasTarget = size === TARGET.messages;
      return {
        work: `Fingerprint a call at ${whole(size)} messages, ${name}`,
        peer: `SHA-256 of the whole request: ${percentile(hashing, 0.5).toFixed(2)} ms`,
        ours: `${median.toFixed(3)} ms; ${slow.toFixed(3)} ms at p95`,
        target: hasTarget ? `Under ${TARGET.ms} ms at p95` : "",
        met: hasTarget ? slow < TARGET.ms : null,
      };
    });
  });
}
