import { appendFileSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { scoreCachePath } from "@plimsoll/engine/quality/score-cache";
import { createInspector } from "@plimsoll/inspector/inspector";
import { sessionKey } from "@plimsoll/inspector/library/listed-session";
import { curveView } from "@plimsoll/inspector/quality/curve-view";
import { missesView } from "@plimsoll/inspector/quality/misses-view";
import { qualityView } from "@plimsoll/inspector/quality/quality-view";
import { Jobs, newJob, progressOf } from "@plimsoll/inspector/workers/jobs";
import { expect, it, onTestFinished, vi } from "vitest";
import { ShopSession } from "../browser/shop-session.ts";
import { scratchLibrary, WORKER_FILE } from "../support/library.ts";
import { chain, fileWith, header, jsonLines, reply, result, toolCall, user } from "../support/session-files.ts";
import { workOf } from "../support/work.ts";

const LINE = "  const vatRate = lookUp(country, category);";
const SMALL = { kind: "replay", set: ["modelAwareness.overrides.*.contextWindow=16000"] };
const call = (id, name, values, output) => [reply([toolCall(id, name, values)]), result(id, output)];
const READ = [user("Look at the tax."), ...call("r", "read", { path: "tax.ts" }, LINE), reply("Seen.")];
const edit = (oldText) => call("e", "edit", { path: "tax.ts", oldText, newText: "x" }, "Done.");

const workRows = (steps) =>
  workOf({ seed: 3, steps, chat: 0.1 }).flatMap((move, at) => {
    if ("user" in move) return user(move.user);
    const calls = move.calls.map((each, index) => toolCall(`${at}-${index}`, each.name, each.arguments));
    const content = [{ type: "text", text: move.text }, ...calls];
    return [
      reply(content, { usage: undefined }),
      ...move.calls.map((each, index) => result(`${at}-${index}`, each.result)),
    ];
  });

function archive() {
  const place = scratchLibrary();
  const { library, agentDir, pathOf } = place;
  const listed = async (job = newJob()) => {
    await library.list();
    return { shelf: library.shelf, agentDir, workerFile: WORKER_FILE, job };
  };
  return {
    ...place,
    listed,
    add: (id, rows, fields = {}) => fileWith(jsonLines([header({ id, ...fields }), ...chain(rows)]), pathOf(id)),
    view: async (request = {}, job = undefined) => qualityView(await listed(job), request),
    misses: (path, side) => missesView({ key: "", path, agentDir, synthetic: false }, side),
  };
}

it("shows what a compaction lost, down to the call and the text", async () => {
  const { add, view, misses } = archive();
  const compaction = { type: "compaction", summary: "Looked at tax.ts.", firstKeptEntryId: "e4", tokensBefore: 1 };
  const path = add("a", [...READ, compaction, user("Fix it."), ...edit(LINE)]);
  const { totals, sessions } = await view();
  expect(totals.map(({ rates }) => [rates.edit.value, rates.path.value, rates.command.value])).toEqual([
    [0, 1, null],
    [1, 1, null],
  ]);
  const found = await misses(path, { kind: "recorded" });
  expect(found.figures).toEqual(sessions[0].figures[0]);
  expect(found.misses[0]).toMatchObject({
    call: 3,
    entryId: "e7",
    kind: "edit",
    lost: [{ text: LINE, entryId: "e3" }],
  });
});

it("counts text that a context edit removed as lost, unless an older copy is still there", async () => {
  const { add, view } = archive();
  const removal = (targetId) => ({ type: "context_edit", targetId, replacement: { content: "[pruned]" } });
  add("lost", [...READ, removal("e3"), user("Fix it."), ...edit(LINE)]);
  add("kept", [...READ, ...READ, removal("e7"), user("Fix it."), ...edit(LINE)]);
  const { sessions } = await view({ sides: [{ kind: "recorded" }] });
  expect(Object.fromEntries(sessions.map(({ id, figures }) => [id, figures[0].rates.edit.value]))).toEqual({
    lost: 0,
    kept: 1,
  });
});

it("gives a call the same plan whatever its reply goes on to use", async () => {
  const { add, misses } = archive();
  const before = [...READ, user("Other work first."), ...workRows(60), user("Go on.")];
  const side = { kind: "replay", set: [...SMALL.set, "context.workingSetTokens=0"] };
  const using = await misses(add("using", [...before, ...edit(LINE)]), side);
  const idle = await misses(add("idle", [...before, ...edit("  const neverSeen = lookUp(nothing, at_all);")]), side);
  // Had the label reached the plan, the line would have been shown, and the request would have grown by it.
  expect(using.misses.flatMap(({ lost }) => lost)).toContainEqual({ text: LINE, entryId: "e3" });
  expect(using.figures.rates.edit.whole).toBe(idle.figures.rates.edit.whole + 1);
  const shape = ({ figures: { tokens, folds, rates } }) => [tokens, folds, rates.duplicates, rates.provenance];
  expect(shape(using)).toEqual(shape(idle));
});

it("counts each call once, on any branch and in any fork", async () => {
  const { add, view } = archive();
  const parent = add("parent", [
    ...READ,
    { ...user("Start again."), parentId: "e1" },
    { ...reply("Again."), id: "again" },
  ]);
  const fork = add("fork", [...READ, user("Fix it."), ...edit(LINE), reply("Fixed.")], {
    parentSession: parent,
    cwd: "/b",
  });
  const { totals, sessions, byProject, byModel, byWeek } = await view();
  const calls = (group) => group.figures[1].calls;
  expect(sessions.map((each) => [each.id, calls(each), each.copiedCalls])).toEqual([
    ["fork", 4, 2],
    ["parent", 3, 0],
  ]);
  expect([totals[0].calls, ...[byProject, byModel, byWeek].map((groups) => groups.map(calls))]).toEqual([
    5,
    [3, 2],
    [5],
    [5],
  ]);
  expect([byModel[0].name, byWeek[0].name]).toEqual(["mock/large", "2025-12-29"]);
  expect((await view({ keys: [sessionKey(fork)] })).totals[0].calls).toBe(4);
});

it("scores again only what changed, and gives the same figures without its cache", async () => {
  const { add, view, sessions, agentDir } = archive();
  const [path] = [add("a", READ), add("b", workRows(20))];
  const cache = scoreCachePath(agentDir);
  await sessions();
  expect(existsSync(cache)).toBe(false);
  const work = async (request = {}) => {
    const job = newJob();
    return [await view(request, job), progressOf(job)];
  };
  const [first, progress] = await work();
  expect(progress).toEqual({ done: 22, total: 22 });
  expect(statSync(cache).mode & 0o077).toBe(0);
  expect(readFileSync(cache, "latin1")).not.toMatch(/vatRate|tax\.ts|project/);
  expect(await work()).toEqual([first, { done: 0, total: 0 }]);
  writeFileSync(cache, "not a database, ".repeat(500));
  expect(await work()).toEqual([first, progress]);

  appendFileSync(path, jsonLines([{ ...chain([reply("More.")])[0], id: "more", parentId: "e4" }]));
  expect((await work())[1].total).toBe(3);
  writeFileSync(`${agentDir}/plimsoll.json`, '{"context":{"ledgerTokens":9}}');
  expect((await work())[1].total).toBe(23);
});

it("reports a session that cannot be read, and scores the rest", async () => {
  const { add, listed } = archive();
  const [gone] = [add("gone", READ), add("good", READ), add("empty", [])];
  const before = await listed();
  rmSync(gone);
  const { failures, totals, headline } = await qualityView(before, {});
  expect([failures.map(({ key }) => key), totals[0].calls]).toEqual([[sessionKey(gone)], 2]);
  expect(headline).toContain("evidence recall is not measured as recorded");
});

it("does not count a file that holds no session as one", async () => {
  const { add, view, pathOf } = archive();
  add("good", READ);
  for (const [name, text] of Object.entries({ blank: "", notes: "Some notes\n" })) fileWith(text, pathOf(name));
  expect((await view()).headline).toMatch(/in 1 session,.* 2 sessions could not be scored/);
});

it("leaves a redacted session out of the totals, and calls it unreliable when it is alone", async () => {
  const { add, view, listed, pathOf } = archive();
  const redacted = fileWith(new ShopSession().ask("Fix it").read(60, "src/cart.ts", "x").text, pathOf("redacted"));
  add("empty", []);
  expect((await view()).headline).toMatch(/Unreliable: the file lacks \d+% of what was sent/);
  const whole = add("whole", READ);
  const { totals, failures } = await view();
  expect(totals).toEqual((await view({ keys: [sessionKey(whole)] })).totals);
  expect(failures).toMatchObject([{ key: sessionKey(redacted), message: expect.stringMatching(/lacks \d+%/) }]);
  expect((await curveView(await listed(), undefined)).recorded).toEqual(totals[0]);
});

it("does not let a dearer recording pass for a saving", async () => {
  const { add, view } = archive();
  const paid = (total) => ({
    ...{ provider: "anthropic", model: "claude-haiku-4-5" },
    usage: { input: 5000, output: 1, cacheRead: 0, cacheWrite: 0, cost: { input: total, total } },
  });
  const headline = async (total) =>
    (await view({ keys: [sessionKey(add(`paid${total}`, [user("Hi"), reply("Yes", paid(total))]))] })).headline;
  expect(await headline(3)).toMatch(/Recorded input cost \$3\.00; .* not counted as saved/);
  expect(await headline(0.006)).not.toContain("the recorded");
});

it("gives the same figures on worker threads as on this one", async () => {
  const { add, view, agentDir } = archive();
  const turns = (id) => Array.from({ length: 400 }, (_, turn) => [user(`${id} ${turn}`), reply("Yes.")]).flat();
  const paths = [..."abcdefgh"].map((id) => add(id, [...turns(id), ...READ, ...edit(LINE)]));
  const { sessions, failures } = await view();
  rmSync(scoreCachePath(agentDir));
  const alone = await view({ keys: [sessionKey(paths[0])] });
  expect([failures, sessions.length, sessions.find(({ id }) => id === "a")]).toEqual([[], 8, alone.sessions[0]]);
});

it("refuses a mistaken request as a whole", async () => {
  const { add, view } = archive();
  add("a", READ);
  await expect(view({ sides: [{ kind: "replay", set: ["context.nope=1"] }] })).rejects.toThrow("context.nope");
  await expect(view({ sides: [{ kind: "replay", model: "no/such" }] })).rejects.toThrow("There is no model no/such");
  await expect(view({ keys: ["0123"] })).rejects.toThrow("not listed");
});

it("stops when it is cancelled, and keeps no half score", async () => {
  const { add, listed, view } = archive();
  add("a", workRows(400));
  const jobs = new Jobs();
  const running = jobs.run("job", async (job) => qualityView(await listed(job), {}));
  await vi.waitFor(() => expect(jobs.progress("job").done).toBeGreaterThan(0), { interval: 1, timeout: 20_000 });
  jobs.cancel("job");
  expect(await running).toBeNull();
  expect((await view()).totals[1].calls).toBe(400);
});

it("gives curve points whose settings reproduce them", async () => {
  const { add, listed, view } = archive();
  add("a", workRows(120));
  const { points } = await curveView(await listed(), undefined);
  const [smallest] = points;
  expect(smallest.changes).toContainEqual({ kind: "set", path: ["context", "workingSetTokens"], value: 6000 });
  expect(smallest.figures.tokens).toBeLessThan(points[4].figures.tokens);
  expect(points.find(({ isCurrent }) => isCurrent).figures).toEqual(points[2].figures);
  expect((await view({ sides: [{ kind: "replay", set: smallest.set }] })).totals).toEqual([smallest.figures]);
});

it("gives the screen the figures that a command gets", async () => {
  const { add, view, home } = archive();
  add("a", workRows(40));
  const inspector = createInspector({
    env: {},
    cwd: home,
    home,
    workerFile: WORKER_FILE,
    rendererDir: home,
    samplesDir: `${home}/none`,
  });
  onTestFinished(() => inspector.close());
  const sides = [{ kind: "recorded" }, SMALL];
  const body = JSON.stringify({ jobId: "job", sides });
  const response = await inspector.fetch(new Request("http://inspector/api/quality", { method: "POST", body }));
  expect(await response.json()).toEqual(await view({ sides }));
});
