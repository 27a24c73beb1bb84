import { expect, it } from "vitest";
import { callTool, startWithPlimsoll } from "../support/plimsoll-pi.ts";

const FACT = "One.\nThe staging database listens on port 7431.\nThree.\nFour.\n";

it("brings folded output back for a request that follows a restart and a fold, and says so", async () => {
  await using pi = await startWithPlimsoll({ model: "messages/32k", files: { "status.txt": FACT } });
  const sent = () => JSON.stringify(pi.provider.lastRequest().messages);
  await callTool(pi, "bash", { command: "tac status.txt" });
  for (let run = 0; run < 4; run++) await callTool(pi, "bash", { command: `seq ${run}000 ${run}400` });
  await pi.command("/context fold");
  await pi.prompt("Continue.");
  expect(sent()).not.toContain("7431");
  expect(await pi.command("/context retrieved")).toContain("No request since the last fold");

  await pi.restart();
  await pi.command("/context fold");
  await pi.prompt("Which port does the staging database use?");
  expect(sent()).toMatch(
    /<retrieved-history>.*#3 Result of bash tac status.txt.*7431.*<\/retrieved-history>.*Which port/,
  );
  expect(await pi.command("/context retrieved")).toMatch(/1 retrieved excerpt.*7431/s);
  expect(pi.errors).toEqual([]);
});
