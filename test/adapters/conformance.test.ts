import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { checkConformance } from "@plimsoll/adapter-kit/conformance";
import { referenceSubject } from "@plimsoll/adapter-kit/conformance/reference-subject";
import { expect, it } from "vitest";
import { cleanEnvironment } from "../support/pi-home.ts";
import { DIST, startWithPlimsoll } from "../support/plimsoll-pi.ts";
import { startReference } from "../support/reference-session.ts";

const CHECKS = ["identity", "capabilities", "canonical-history", "rebuild", "privacy", "fallback", "lifecycle"];
const allPassed = (adapter) => CHECKS.map((check) => ({ adapter, check, passed: true }));

it("passes both adapters in `doctor`, which leaves the user's folders alone", async () => {
  await using rig = await startReference();
  const env = cleanEnvironment(rig.home, rig.agentDir);
  const printed = execFileSync(process.execPath, [join(DIST, "cli.js"), "doctor", "--conformance", "--json"], { env });
  expect(JSON.parse(`${printed}`)).toEqual({ conformance: [...allPassed("pi"), ...allPassed("reference")] });
  expect(existsSync(rig.agentDir)).toBe(false);
});

it("passes inside real Pi, which reports local KV reuse as unsupported", async () => {
  const extensions = [join(DIST, "extension.js"), join(import.meta.dirname, "../support/conformance-extension.ts")];
  await using pi = await startWithPlimsoll({ extensions });
  expect(JSON.parse(await pi.command("/conformance"))).toEqual(allPassed("pi"));
  expect(await pi.command("/context adapter")).toMatch(/local-kv-reuse +unsupported: Pi gives/);
});

/** The reference adapter, with some members replaced. They are given its real methods. */
const broken = (replace) => ({
  runtimeId: "reference",
  open(fixture) {
    const adapter = referenceSubject.open(fixture);
    const real = new Proxy(adapter, { get: (_, name) => Object.getPrototypeOf(adapter)[name].bind(adapter) });
    return Object.assign(adapter, replace(real, fixture));
  },
});
const reopened = (change) => ({
  runtimeId: "reference",
  open: (fixture) => referenceSubject.open({ ...fixture, ...change(fixture) }),
});

it.each([
  ["identity", "The runtime's id", broken(() => ({ runtimeId: "other" }))],
  [
    "capabilities",
    "embeddings",
    broken((real) => ({
      capabilityDeclarations: () => ({ ...real.capabilityDeclarations(), embeddings: { supported: false } }),
    })),
  ],
  ["canonical-history", "The history is", reopened(({ messages }) => ({ messages: messages.toSpliced(1, 1) }))],
  [
    "rebuild",
    "changed the stored files",
    broken((_, { workingDirectory }) => ({
      rebuildDerivedState: () => appendFileSync(join(workingDirectory, "session.jsonl"), "\n"),
    })),
  ],
  ["privacy", "After the sanitiser crashed", reopened(() => ({ sanitiser() {} }))],
  ["privacy", "local-only reached", reopened(({ transport, messages }) => ({ transport: () => transport(messages) }))],
  [
    "privacy",
    "A key reached",
    reopened(({ transport, messages }) => ({ transport: (sent) => transport([sent, messages[2]]) })),
  ],
  [
    "fallback",
    "not retryable",
    broken((real) => ({ complete: async () => ({ ...(await real.complete()), retryable: false }) })),
  ],
  ["lifecycle", "adapter-closed", broken(() => ({ shutdown() {} }))],
])("fails only %s for an adapter that is broken there (%s)", async (check, cause, subject) => {
  const failed = (await checkConformance(subject)).filter(({ passed }) => !passed);
  expect(failed).toMatchObject([{ check, detail: expect.stringContaining(cause) }]);
});

it("fails an adapter that never opens", async () => {
  const results = await checkConformance({ runtimeId: "stuck", open: () => new Promise(() => {}) }, { timeoutMs: 1 });
  expect(results.map(({ passed }) => passed)).toEqual(CHECKS.map(() => false));
});
