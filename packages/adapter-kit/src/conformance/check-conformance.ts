import { setTimeout as sleep } from "node:timers/promises";
import type { ConformanceSubject } from "@plimsoll/core/adapter/conformance-subject";
import { CHECKS } from "./checks.ts";
import { newRig, type Rig } from "./fixture.ts";
import type { CheckName, ConformanceResult } from "./result.ts";

/** Runs the seven checks, each on an adapter of its own. What an adapter throws, or never finishes, fails that check. */
export async function checkConformance(
  subject: ConformanceSubject,
  { timeoutMs = 30_000 }: { timeoutMs?: number } = {},
): Promise<ConformanceResult[]> {
  const results: ConformanceResult[] = [];
  for (const check of Object.keys(CHECKS) as CheckName[]) {
    const [rig, timer] = [newRig(), new AbortController()];
    const detail = await Promise.race([
      run(check, subject, rig).then(
        () => undefined,
        (error: unknown) => (error instanceof Error ? error.message : String(error)),
      ),
      sleep(timeoutMs, `It did not finish in ${timeoutMs} ms.`, { signal: timer.signal }),
    ]);
    timer.abort();
    rig.remove();
    results.push({ adapter: subject.runtimeId, check, passed: detail === undefined, ...(detail && { detail }) });
  }
  return results;
}

async function run(check: CheckName, subject: ConformanceSubject, rig: Rig): Promise<void> {
  const adapter = await subject.open(rig);
  try {
    await CHECKS[check](adapter, rig, subject.runtimeId);
  } finally {
    if (check !== "lifecycle") await adapter.shutdown();
  }
}
