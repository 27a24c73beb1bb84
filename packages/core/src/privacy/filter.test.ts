import * as fc from "fast-check";
import { expect, test } from "vitest";
import { PRIVACY_LEVELS } from "../config/schema.ts";
import { Branch } from "../history/branch.ts";
import { type AssistantMessage, type Message, textOf } from "../history/message.ts";
import { checksum } from "../planner/checksum.ts";
import type { Policy } from "./destination.ts";
import { PrivacyFilter } from "./filter.ts";
import type { PrivacyNote, Receipt } from "./provenance.ts";
import { secretsIn } from "./secret-patterns.ts";

const REMOTE: Policy = {
  allowed: ["normal", "internal"],
  redactSecrets: true,
  defaultClassification: "normal",
  paths: { deal: "local-only" },
};
const LOCAL: Policy = { ...REMOTE, allowed: PRIVACY_LEVELS, redactSecrets: false };
const PASSWORD = ["Tr0ub", "4dor3"].join("-");
const GONE = "[withheld by the user's privacy settings: local-only]";
const NO_COST = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

const marked = (text: string, level = "local-only") => `[ds4:${level}]${text}[/ds4:${level}]`;
const thinking = (text: string) => ({ type: "thinking" as const, thinking: text, thinkingSignature: "signed" });

function session() {
  const messages: Message[] = [];
  const privacyNotes: PrivacyNote[] = [];
  const receipts = new Map<string, Receipt | undefined>();
  const scanned: string[] = [];
  const newFilter = () =>
    new PrivacyFilter(
      { find: (text) => (scanned.push(text) ? secretsIn(text, () => []) : []), digest: (value) => checksum([value]) },
      { workingDirectory: "/shop", home: "/home/me", receiptOf: ({ id }) => receipts.get(id) },
    );
  const filter = newFilter();
  const place = () => ({ id: `m${messages.length}`, time: messages.length });
  const view = (policy = REMOTE) => filter.apply({ messages, privacyNotes }, policy);
  const reply = (policy: Policy, ...content: AssistantMessage["content"]) => {
    receipts.set(place().id, view(policy).receipt);
    const usage = { ...NO_COST, cost: { ...NO_COST, total: 0 } };
    messages.push({ ...place(), role: "assistant", content, model: "a/b", usage, outcome: "complete" });
  };
  return {
    ...{ messages, privacyNotes, scanned, view, reply },
    afresh: () => newFilter().apply({ messages, privacyNotes }, REMOTE).messages,
    last: () => textOf(view().messages.at(-1) ?? { content: [] }),
    user: (text: string) => messages.push({ ...place(), role: "user", content: [{ type: "text", text }] }),
    tool(policy: Policy, name: string, values: Record<string, unknown>, text: string) {
      const toolCallId = place().id;
      reply(policy, { type: "toolCall", id: toolCallId, name, arguments: values });
      messages.push({
        ...place(),
        role: "toolResult",
        toolCallId,
        toolName: name,
        isError: false,
        content: [{ type: "text", text }],
      });
    },
  };
}

test.each([
  [`a ${marked("b")} c`, `a ${GONE} c`],
  [`a ${marked(`b ${marked("x", "normal")} ${marked("y")} z`)} c`, `a ${GONE} c`],
  [`a ${marked("b", "internal")}`, `a ${marked("b", "internal")}`],
  ["a [DS4:Local-Only] b\nc", `a ${GONE}`],
  ["b [/ds4:local-only] c", `${GONE} c`],
  ["a \\[ds4:local-only] b", "a \\[ds4:local-only] b"],
  ["Open with `[ds4:local-only]` and so on.", "Open with `[ds4:local-only]` and so on."],
])("markers: %j becomes %j", (typed, sent) => {
  const { user, last } = session();
  user(typed);
  expect(last()).toBe(sent);
});

test("an unclosed marker covers the images after it", () => {
  const { messages, view } = session();
  const image = { type: "image", data: "AAAA", mimeType: "image/png" } as const;
  messages.push({ id: "a", time: 0, role: "user", content: [{ type: "text", text: "[ds4:local-only] See:" }, image] });
  expect(JSON.stringify(view().messages)).not.toContain("AAAA");
});

test("a marker that a file only mentions costs no more than the rest of that result", () => {
  const { tool, reply, last } = session();
  tool(
    REMOTE,
    "read",
    { path: "docs.md" },
    `Write ${marked("text")}, or open with [ds4:local-only] and the rest is hidden.`,
  );
  expect(last()).toBe(`Write ${GONE}, or open with ${GONE}`);
  reply(REMOTE, { type: "text", text: "The text says: and the rest is hidden." });
  expect(last()).toBe("The text says: and the rest is hidden.");
});

test("with nothing to hide, each destination gets the very same array", () => {
  const { user, tool, view, messages } = session();
  user("Hello");
  tool(REMOTE, "read", { path: "a.ts" }, "const token = getToken();");
  for (const policy of [REMOTE, LOCAL]) expect(view(policy).messages).toBe(messages);
  expect(view().receipt).toBeUndefined();
});

test("a filtered history grows in place, shares what is unchanged, and scans nothing twice", () => {
  const { user, view, messages, scanned, privacyNotes } = session();
  user("Hello");
  user(`DB_PASSWORD=${PASSWORD}`);
  const first = view().messages;
  user("More");
  view(LOCAL);
  expect(view().messages).toBe(first);
  expect(first.map((message, at) => message === messages[at])).toEqual([true, false, true]);
  privacyNotes.push({ kind: "released", ids: [] });
  view({ ...REMOTE, paths: {} });
  expect(scanned).toEqual(messages.map(textOf));
});

test("an echo is masked before its source and after it, but not inside another word", () => {
  const { user, view } = session();
  user(`Try ${PASSWORD} for Anna in Annapolis.`);
  const before = view().messages;
  user(`DB_PASSWORD=${PASSWORD} ${marked("Anna")}`);
  expect(view().messages).not.toBe(before);
  expect(view().messages.map(textOf)[0]).toBe(`Try ${view().secrets()[0]?.placeholder} for ${GONE} in Annapolis.`);
});

test("only a reply whose request held restricted text inherits, with its results and what it wrote to files", () => {
  const { user, reply, tool, view, last, privacyNotes } = session();
  const line = "The plan, in other words than the user's.";
  user(marked("Bluebird"));
  reply(REMOTE, { type: "text", text: "I cannot see it." });
  tool(LOCAL, "write", { path: "plan.md", content: line }, "Wrote it.");
  tool(LOCAL, "context_recall", { handle: "#1" }, "Recalled.");
  tool(REMOTE, "read", { path: "plan.md" }, line);
  const causes = () =>
    view()
      .withheld()
      .map(({ id, cause }) => `${id} ${cause}`);
  expect(causes()).toEqual(["m0 marker", "m2 inherited", "m3 inherited", "m4 inherited", "m5 inherited", "m7 echo"]);
  privacyNotes.push({ kind: "released", ids: ["m2", "m4"] });
  expect(causes()).toEqual(["m0 marker", "m5 inherited"]);
  expect(last()).toBe(line);
});

test("signed thinking is kept only if it is clean and all before it is as it was", () => {
  const { user, reply, view } = session();
  const kept = () =>
    view()
      .messages.filter(({ content }) => content[0]?.type === "thinking")
      .map(({ id }) => id);
  user(`DB_PASSWORD=${PASSWORD} for Anna`);
  reply(REMOTE, thinking("Fine."));
  reply(LOCAL, thinking("Made with the real password in view."));
  reply(REMOTE, thinking(`Is it ${PASSWORD}?`));
  expect(kept()).toEqual(["m1"]);
  user(marked("Anna"));
  expect(kept()).toEqual([]);
});

test("loose text takes the level of the result that it comes from", () => {
  const { tool, view } = session();
  tool(REMOTE, "bash", { command: "cat deal/a" }, "short");
  tool(REMOTE, "bash", { command: "env" }, "short");
  expect(view().text("all of it", "m1")).toBe(GONE);
  expect(view().text(`A=1\nDB_PASSWORD=${PASSWORD}`, "m3")).toMatch(/^A=1\nDB_PASSWORD=REDACTED_SECRET_\w{10}$/);
});

test("step by step gives what all at once gives, with whole exchanges and nothing planted", async () => {
  const line = "The merger closes in Thermidor";
  const text = fc.constantFrom("plain", "Bluebird", PASSWORD, line, marked("Bluebird"), `DB_PASSWORD=${PASSWORD}`);
  const step = fc.tuple(fc.nat(3), fc.constantFrom(LOCAL, REMOTE), text);
  const property = fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
    const { user, reply, tool, view, afresh, messages } = session();
    for (const [kind, policy, words] of steps) {
      if (kind === 0) user(words);
      else if (kind === 1) reply(policy, thinking(words), { type: "text", text: words });
      else tool(policy, "bash", { command: kind === 2 ? "cat deal/a" : words, [words]: [words] }, words);
    }
    user(`${marked("Bluebird")} DB_PASSWORD=${PASSWORD}`);
    tool(REMOTE, "read", { path: "deal/a" }, line);
    const filtered = view().messages;
    expect(filtered).toEqual(afresh());
    expect(filtered.map(({ id }) => id)).toEqual(messages.map(({ id }) => id));
    expect(Branch.of(filtered).exchanges).toHaveLength(Branch.of(messages).exchanges.length);
    expect(JSON.stringify(filtered)).not.toMatch(/Bluebird|Tr0ub|Thermidor/);
  });
  await fc.assert(property, { seed: 4, numRuns: 200 });
});
