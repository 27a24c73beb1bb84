import { expect, it } from "vitest";
import { startWithPlimsoll } from "../support/plimsoll-pi.ts";
import { reply, result, sessionFile, toolCall, user } from "../support/session-files.ts";

it("plans and filters in Pi after a 20 MB line, a 1 MB command and arguments 500 deep", async () => {
  const deep = JSON.parse(`${'{"a":'.repeat(500)}"password=x9Kd82mfA7qq"${"}".repeat(500)}`);
  const session = sessionFile([
    user("Keep the API."),
    reply([toolCall("long", "bash", { command: "cd a;".repeat(200_000) })]),
    result("long", "a".repeat(20_000_000), { toolName: "bash" }),
    user("Go on."),
    reply([toolCall("deep", "read", { path: "a.ts", deep })]),
    result("deep", "One line."),
    reply("Done."),
  ]);
  // Pi's own compaction would otherwise come first.
  await using pi = await startWithPlimsoll({ session, settings: { compaction: { enabled: false } } });
  await pi.prompt("And now?");
  const { text } = pi.provider.lastRequest();
  expect(text).toMatch(/<folded-history>[\s\S]*Keep the API\./);
  expect(text).not.toContain("x9Kd82mfA7qq");
  expect(pi.errors).toEqual([]);
});
