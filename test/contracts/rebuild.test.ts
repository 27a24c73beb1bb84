import { cpSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ANSWER } from "../support/embeddings.ts";
import { callTool } from "../support/plimsoll-pi.ts";
import { scratchFolder } from "../support/session-files.ts";
import { command, projectIndexed, resume, SESSION, STORED, workIn } from "./used-home.ts";

function commandAnswers(home: string) {
  const json = (...args) => JSON.parse(command(home, ...args, "--json"));
  const quality = JSON.parse(command(home, "report", "--format", "json"));
  return { sessions: json("sessions"), search: json("search", "automobile"), memory: json("memory", "list"), quality };
}

/** Asking adds to the session and its journal, so both are put back afterwards. */
async function piAnswers(home: string) {
  const saved = scratchFolder();
  const truth = [SESSION, "agent/plimsoll/data"];
  for (const path of truth) cpSync(join(home, path), join(saved, path), { recursive: true });
  const pi = await resume(home, join(saved, SESSION));
  try {
    await projectIndexed(pi);
    await pi.prompt("Is taxRate right for the staging port?");
    return {
      request: pi.provider.lastRequest().text,
      // Its estimate of tokens comes from the calibration, which is learned again from the calls that follow.
      pins: (await pi.command("/context pins")).replace(/about \d+ tokens/, ""),
      vectors: await callTool(pi, "context_recall", { query: "car" }),
      artifacts: await callTool(pi, "context_artifact_search", { artifactId: "#67", query: "needle" }),
    };
  } finally {
    await pi.close();
    for (const path of truth) cpSync(join(saved, path), join(home, path), { recursive: true });
  }
}

it("gives the same answers once the cache has been deleted and built again", { timeout: 180_000 }, async () => {
  const home = realpathSync(scratchFolder());
  await workIn(home);
  const before = { ...commandAnswers(home), ...(await piAnswers(home)) };
  expect(before).toMatchObject({
    sessions: [{ id: "used" }],
    search: [{ snippet: expect.stringContaining(ANSWER) }],
    memory: expect.arrayContaining(Object.values(STORED).map((text) => expect.objectContaining({ text }))),
    quality: { bySession: [expect.anything()], failedSessions: 0 },
    request: expect.stringContaining("return 0.19;"),
    pins: expect.stringContaining(STORED.pin),
    vectors: expect.stringContaining(ANSWER),
    artifacts: expect.stringContaining("1:needle-42"),
  });

  rmSync(join(home, "agent/plimsoll/cache"), { recursive: true, maxRetries: 5 });
  command(home, "rebuild");
  expect({ ...commandAnswers(home), ...(await piAnswers(home)) }).toEqual(before);
});
