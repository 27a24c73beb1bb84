import { compactionView } from "@plimsoll/inspector/compactions/compaction-view";
import { OpenSession } from "@plimsoll/inspector/session/open-session";
import { analysisOf } from "@plimsoll/inspector/session/session-analysis";
import { Catalogue } from "@plimsoll/pi/catalogue/catalogue";
import { expect, it } from "vitest";
import { CONSTRAINT, compactions, KEEP_LITTLE, resume, runOf, turns, work } from "./sessions.ts";

it("the inspector credits a managed session with what the next request's fold held", async () => {
  await using pi = await resume({ messages: turns(20), settings: KEEP_LITTLE });
  for (const turn of [100, 101]) await work(pi, turn);
  const run = runOf(await pi.compact());
  const [{ id }] = await compactions(pi);
  const sessionFile = await pi.sessionFile();
  const inspect = () =>
    compactionView(analysisOf(new OpenSession(sessionFile), new Catalogue(new Map()), pi.agentDir), id);
  const fileIn = (view) => view.files.find(({ path }) => path === "new100.ts");

  const early = inspect();
  expect(early.notices).toEqual([expect.stringContaining("fold is not known")]);
  expect(fileIn(early)).toMatchObject({ fate: "partly", by: "summary" });

  await pi.prompt("Go on.");
  expect(pi.provider.lastRequest().text).toContain("total_100_150");
  const view = inspect();
  expect(fileIn(view)).toMatchObject({ fate: "kept", by: "fold" });
  expect(view).toMatchObject({ notices: [], unsourced: [], cost: { summary: run.cost }, after: { basis: "reported" } });
  expect(view.messages[0]).toMatchObject({ text: CONSTRAINT, fate: "kept" });
  expect(view.messages.filter(({ fate }) => fate !== "kept")).toEqual([]);
});
