import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Catalogue } from "@plimsoll/pi/catalogue/catalogue";
import * as fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { contextView } from "./context-view.ts";
import { costView } from "./cost-view.ts";
import { itemView } from "./item-view.ts";
import { OpenSession } from "./open-session.ts";
import { resumeCommand } from "./resume-command.ts";
import { analysisOf } from "./session-analysis.ts";
import { sessionView } from "./session-view.ts";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "plimsoll-views-")));
afterAll(() => rmSync(folder, { recursive: true }));

const PRICES = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };
const catalogue = new Catalogue(new Map([["p/one", { key: "p/one", contextWindow: 100_000, prices: PRICES }]]));
const LISTED = { key: "key", synthetic: false };
const lines = (count) => "const total = price * quantity;\n".repeat(count).trimEnd();
let files = 0;

function usageOf(tokens) {
  const usage = { input: 0, output: 12, cacheRead: 0, cacheWrite: 0, ...tokens };
  return {
    ...usage,
    cost: Object.fromEntries(Object.entries(PRICES).map(([k, price]) => [k, (usage[k] * price) / 1e6])),
  };
}

/** Writes a session file, an entry at a time. Each method returns the entry's id. */
class Recording {
  path = join(folder, `${files++}.jsonl`);
  time = Date.UTC(2026, 0, 1);
  leaf = null;
  entries = 0;

  constructor() {
    writeFileSync(this.path, `${JSON.stringify({ type: "session", version: 3, id: "s", cwd: "/shop" })}\n`);
  }

  add(fields) {
    this.time += 1000;
    const entry = { id: `e${++this.entries}`, parentId: this.leaf, timestamp: new Date(this.time), ...fields };
    appendFileSync(this.path, `${JSON.stringify(entry)}\n`);
    this.leaf = entry.id;
    return entry.id;
  }

  say(role, content, fields = {}) {
    return this.add({ type: "message", message: { role, content, ...fields } });
  }

  reply(tokens, { content = "The totals are right now.", ...fields } = {}) {
    return this.say("assistant", content, { provider: "p", model: "one", usage: usageOf(tokens), ...fields });
  }

  read(input, values, count) {
    this.reply({ input }, { content: [{ type: "toolCall", id: "t", name: "read", arguments: values }] });
    return this.say("toolResult", lines(count), { toolCallId: "t", toolName: "read" });
  }

  open() {
    return analysisOf(new OpenSession(this.path), catalogue, dirname(this.path));
  }
}

describe("a call's context", () => {
  it("lists an unrecorded prompt as an item, and a failed reply with no tokens", () => {
    const file = new Recording();
    const ask = file.say("user", "Fix the cart");
    const failed = file.reply({}, { stopReason: "aborted" });
    file.reply({ input: 2000 });
    const analysis = file.open();
    expect(contextView(analysis, 1).call.basis).toBe("estimated");
    const { items, headline } = contextView(analysis, 2);
    expect(items).toMatchObject([
      { entryId: null, kind: "system", tokens: 1993 },
      { entryId: ask, kind: "user", tokens: 7 },
      { entryId: failed, tokens: 0, status: "leftOut", reason: "Aborted replies are never sent" },
    ]);
    expect(headline).toBe("Context was 2% full, at 2,000 tokens. The system prompt is over 99% of it.");
    expect(() => contextView(analysis, 3)).toThrow("There is no call 3: this session has calls 1 to 2.");
    expect(() => itemView(analysis, 1, failed)).toThrow(RangeError);
  });

  it("shows what a compaction removed, at its last size, and can still read it", () => {
    const file = new Recording();
    const ask = file.say("user", "Never touch the tax table");
    const result = file.read(2000, { path: "cart.ts" }, 100);
    file.reply({ input: 2900 });
    const firstKeptEntryId = file.say("user", "Go on");
    const compaction = file.add({ type: "compaction", summary: "The cart was read.", firstKeptEntryId });
    file.reply({ input: 2040 });
    const analysis = file.open();
    const { items, leftOut, change, call } = contextView(analysis, 3);
    expect(items.map(({ entryId }) => entryId)).toEqual([null, compaction, firstKeptEntryId]);
    expect(leftOut.map(({ entryId }) => entryId)).toEqual([ask, "e2", result, "e4"]);
    expect(leftOut[2].tokens).toBe(contextView(analysis, 2).items.at(-1).tokens);
    expect(change).toEqual({
      previousCall: 2,
      tokens: -860,
      addedKeys: [compaction, firstKeptEntryId],
      removed: leftOut,
    });
    expect(call.marks).toEqual(["compaction"]);
    expect(itemView(analysis, 3, ask)).toMatchObject([{ text: "Never touch the tax table" }]);
  });

  it("leaves out thinking that another model wrote", () => {
    const file = new Recording();
    file.say("user", "Why?");
    const content = [
      { type: "thinking", thinking: lines(50) },
      { type: "text", text: "Rounding." },
    ];
    const reply = file.reply({ input: 2000, output: 420 }, { content });
    file.reply({ input: 2420 });
    file.reply({ input: 2020 }, { model: "two" });
    const analysis = file.open();
    expect(contextView(analysis, 2).call.byKind.thinking).toBeGreaterThan(380);
    expect(contextView(analysis, 3).call.byKind.thinking).toBeUndefined();
    expect(itemView(analysis, 3, reply)).toMatchObject([{ text: "Rounding." }]);
  });

  it("counts a file as repeated only where its reads overlap", () => {
    const file = new Recording();
    file.say("user", "Read it");
    file.read(1000, { path: "src/cart.ts" }, 200);
    file.read(2700, { path: "src/cart.ts", offset: 201 }, 200);
    file.read(4400, { path: "src/cart.ts" }, 400);
    file.reply({ input: 7800 });
    const analysis = file.open();
    expect(contextView(analysis, 3).headline).not.toContain("cart.ts");
    expect(contextView(analysis, 4).headline).toContain("; cart.ts is there twice.");
    expect(costView(analysis).findings).toMatchObject([{ title: "cart.ts was held twice", call: 4 }]);
  });

  it("counts a read through the shell, however the path is spelt", () => {
    const file = new Recording();
    file.say("user", "Read it");
    file.read(1000, { path: "/shop/src/cart.ts" }, 200);
    const command = "cd src && sed -n '1,200p' cart.ts";
    file.reply({ input: 2700 }, { content: [{ type: "toolCall", id: "b", name: "bash", arguments: { command } }] });
    file.say("toolResult", lines(200), { toolCallId: "b", toolName: "bash" });
    file.reply({ input: 4400 });
    expect(contextView(file.open(), 3).headline).toContain("; cart.ts is there twice.");
  });

  it("keeps the size as reported where the input was blanked, and says what the total implies", () => {
    const file = new Recording();
    file.say("user", "One");
    const cost = { cacheRead: 0.1, total: 0.4 };
    file.reply({}, { usage: { input: 0, output: 10, cacheRead: 3000, totalTokens: 4010, cost } });
    const analysis = file.open();
    expect(contextView(analysis, 1)).toMatchObject({
      call: { tokens: 3000 },
      notices: [expect.stringContaining("a prompt of 4,000 tokens")],
    });
    const { headline, parts } = costView(analysis);
    expect(headline).toContain("served 75%");
    expect(parts).toMatchObject({ input: expect.closeTo(0.3), cacheRead: expect.closeTo(0.1) });
  });

  it("says when most of a request is not in the file, and bills nothing to a call without usage", () => {
    const file = new Recording();
    file.say("user", "One");
    file.reply({ input: 1000 });
    file.reply({ input: 10_000 });
    file.reply({ output: 0 }, { stopReason: "error" });
    const analysis = file.open();
    expect(contextView(analysis, 2).headline).toContain("What the file does not record is 90% of it");
    expect(contextView(analysis, 3).notices).toEqual([expect.stringContaining("No prompt size was reported")]);
  });

  it("takes neither a mistyped command for the title, nor OpenClaw's notices for a model", () => {
    const file = new Recording();
    file.say("user", "/mode");
    file.reply({ input: 1000 });
    file.reply({ output: 0 }, { provider: "openclaw", model: "delivery-mirror" });
    file.say("user", "Fix the cart");
    file.reply({ input: 1030 });
    const { title, models, calls } = sessionView(file.open(), LISTED);
    expect([title, Object.keys(models), calls.flatMap(({ marks }) => marks)]).toEqual(["Fix the cart", ["p/one"], []]);
  });

  it("names the damaged line, not the one after it", () => {
    const file = new Recording();
    file.say("user", "One");
    appendFileSync(file.path, "not a record\n");
    file.leaf = "lost";
    file.reply({ input: 1000 });
    expect(contextView(file.open(), 1).notices).toEqual([expect.stringContaining("damaged at line 3.")]);
  });

  it("warns after damage that Pi would not read past", () => {
    const file = new Recording();
    file.say("user", "One");
    file.reply({ input: 1000 });
    file.leaf = "lost";
    file.say("user", "Two");
    file.reply({ input: 1020 });
    const analysis = file.open();
    expect(contextView(analysis, 1).notices).toEqual([]);
    expect(contextView(analysis, 2).notices).toEqual([expect.stringContaining("line 4")]);
  });
});

describe("cache misses", () => {
  function missesAfter(disturb, second = {}) {
    const file = new Recording();
    file.say("system", "", { sections: { rules: lines(2400) } });
    const ask = file.say("user", "One");
    file.reply({ cacheWrite: 20_000 });
    disturb(file, ask);
    file.reply({ cacheWrite: 20_020, ...second.usage }, second.fields);
    return costView(file.open()).misses;
  }
  const wait = (minutes) => (file) => Object.assign(file, { time: file.time + minutes * 60_000 });

  it("are priced above the cache's rate", () => {
    expect(missesAfter(wait(14))).toMatchObject([
      {
        call: 2,
        tokens: 20_000,
        cost: expect.closeTo(0.069, 6),
        cause: "idle",
        explanation: "Idle for 14 minutes; the cache usually lasts 5 minutes",
      },
    ]);
  });

  it.each([
    ["unknown", wait(1)],
    ["promptChanged", (file) => file.say("system", "", { sections: { more: "Be brief." } })],
    ["toolsChanged", (file) => file.say("system", "", { toolsRemoved: [{ name: "bash" }] })],
    ["modelSwitch", wait(20), { fields: { model: "two" } }],
  ])("name their cause: %s", (cause, disturb, second) => {
    expect(missesAfter(disturb, second)).toMatchObject([{ cause }]);
  });

  it("count only what a compaction kept", () => {
    const compact = (file, firstKeptEntryId) => {
      const systemMessage = { role: "system", sections: { rules: lines(2400) } };
      file.add({ type: "compaction", summary: lines(500), firstKeptEntryId, systemMessage });
    };
    expect(missesAfter(compact, { usage: { cacheWrite: 24_000 } })).toMatchObject([
      { cause: "compaction", tokens: expect.closeTo(20_000, -3) },
    ]);
  });

  it("do not blame a pause during which the cache was kept warm", () => {
    const warm = (file) => {
      wait(20)(file);
      file.add({
        type: "usage",
        kind: "cache_warm",
        provider: "p",
        model: "one",
        usage: usageOf({ cacheRead: 20_000 }),
      });
    };
    expect(missesAfter(warm)).toMatchObject([{ cause: "unknown" }]);
  });

  it("are found from the total where the input was blanked", () => {
    const usage = {
      input: 0,
      output: 10,
      cacheRead: 4000,
      totalTokens: 20_030,
      cost: { cacheRead: 0.004, total: 0.1642 },
    };
    expect(missesAfter(wait(20), { fields: { usage } })).toMatchObject([
      { tokens: 16_000, cost: expect.closeTo(0.144, 6) },
    ]);
  });

  it("are not found in a hit, or on a model that reports no caching", () => {
    expect(missesAfter(wait(20), { usage: { cacheRead: 19_500, cacheWrite: 520 } })).toEqual([]);
    expect(missesAfter(wait(20), { usage: { input: 20_020, cacheWrite: 0 }, fields: { model: "local" } })).toEqual([]);
  });
});

it("gives the same sums on any tree, whether it is read at once or as it grows", async () => {
  const step = fc.record({
    kind: fc.constantFrom(
      "user",
      "reply",
      "reply",
      "reply",
      "error",
      "compaction",
      "branch",
      "edit",
      "system",
      "switch",
    ),
    size: fc.nat(9000),
  });
  const property = fc.property(fc.array(step, { maxLength: 120, size: "max" }), (steps) => {
    const file = new Recording();
    const live = file.open();
    for (const { kind, size } of steps) {
      const earlier = file.entries > 0 ? `e${1 + (size % file.entries)}` : null;
      if (kind === "user" || kind === "system") file.say(kind, lines(size % 50));
      else if (kind === "compaction")
        file.add({ type: kind, summary: "So far", firstKeptEntryId: earlier, usage: usageOf({}) });
      else if (kind === "edit")
        file.add({ type: "context_edit", targetId: earlier, replacement: size % 2 ? null : { content: "Cut" } });
      else if (kind === "branch") file.leaf = size % 3 ? file.leaf : earlier;
      else
        file.reply({ cacheWrite: size % 5 ? size : 0 }, { stopReason: kind, model: kind === "switch" ? "two" : "one" });
      if (size % 4 === 0 && live.session.follow()) sessionView(live, LISTED);
    }
    live.session.follow();
    const fresh = file.open();
    for (const { leafId, calls: count } of sessionView(fresh, LISTED).branches) {
      const { calls } = sessionView(fresh, LISTED, leafId);
      expect(calls).toHaveLength(count);
      const { total, parts } = costView(fresh, leafId);
      expect(Object.values(parts).reduce((a, b) => a + b)).toBeCloseTo(total, 9);
      for (const call of calls.slice(-6)) {
        const view = contextView(fresh, call.number);
        expect(view.items.reduce((tokens, item) => tokens + item.tokens, 0)).toBe(call.tokens);
        expect(contextView(live, call.number)).toEqual(view);
      }
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 40 });
});

describe("the resume command", () => {
  it.skipIf(process.platform === "win32")("reaches Pi with its folder and path as they are", () => {
    const cwd = join(folder, `it's a "$HOME" \`x\` \\ ; *`);
    mkdirSync(cwd);
    const script = `pi() { printf '%s\\n' "$PWD" "$@"; }; ${resumeCommand(`${cwd}/a b.jsonl`, { cwd })}`;
    expect(execFileSync("sh", ["-c", script], { encoding: "utf8" })).toBe(`${cwd}\n--session\n${cwd}/a b.jsonl\n`);
  });

  it("is for PowerShell on Windows, and leaves out a folder that a terminal would act on", () => {
    expect(resumeCommand("C:\\s.jsonl", { cwd: "C:\\it's" }, "win32")).toBe(
      "Set-Location -LiteralPath 'C:\\it''s'; pi --session 'C:\\s.jsonl'",
    );
    expect(resumeCommand("/s.jsonl", { cwd: "/a\u0003b" }, "linux")).toBe("pi --session /s.jsonl");
  });
});
