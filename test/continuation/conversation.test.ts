import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { isFolded, play } from "../support/played-work.ts";
import { storedFiles } from "../support/plimsoll-pi.ts";
import { workOf } from "../support/work.ts";
import { configure, ECHO, expectSameConversations, ON, shapes, startContinued } from "./continued-pi.ts";

it("gives the server the same conversation through tools, folds, additions, aborts and errors", async () => {
  await using pi = await startContinued({ settings: { retry: { enabled: true, baseDelayMs: 1 } } });
  const { provider } = pi;
  const during = async (act: () => Promise<unknown>) => {
    const from = provider.requests.length;
    await act();
    return shapes(provider.requests.slice(from));
  };
  const work = (seed: number) => play(pi, workOf({ seed, steps: 8, chat: 0.2 }), { thinking: true });
  await pi.prompt("Hello.");
  await pi.prompt(`The gateway's retry budget is explained here. ${"It backs off by halves. ".repeat(40)}`);
  provider.script({ calls: [{ name: "bash", arguments: { command: "seq -f 'quokka_ledger_%g' 400" } }] }, "Seen.");
  await pi.prompt("List them.");
  expect(shapes(provider.requests)).toBe("WCCC");
  expect(await during(() => work(1))).toMatch(/^C{8,}$/);
  expect(provider.lastRequest().body.input.length).toBeLessThan(5);

  await pi.command("/context fold");
  expect(await during(() => pi.prompt("Go on."))).toBe("W");
  expect(isFolded(provider.lastRequest())).toBe(true);
  expect(await pi.command("/context continuation")).toContain("earlier context changed");
  expect(provider.lastRequest().text).not.toContain("quokka_ledger_201");
  expect(await during(() => pi.prompt("What came after quokka_ledger_200?"))).toBe("C");
  expect(JSON.stringify(provider.lastRequest().body.input)).toContain("quokka_ledger_201");

  provider.script(ECHO, { error: "overloaded", status: 503 }, ECHO, "Tidied.");
  expect(await during(() => pi.prompt("Tidy up."))).toBe("CcWC");

  provider.script({ stall: true });
  const [stalled, turn] = [provider.nextRequest(), pi.prompt("Wait for it.")];
  await stalled;
  await pi.send({ type: "abort" });
  await turn;
  provider.script({ text: "It was", cutShort: true });
  expect(await during(() => pi.prompt("What now?"))).toMatch(/^W/);
  expect(await during(() => pi.prompt("And?"))).toBe("W");

  provider.stored.forget();
  const errors = pi.errors.length;
  expect(await during(() => pi.prompt("Still there?"))).toBe("cW");
  expect(await during(() => pi.prompt("Good."))).toBe("C");
  expect(pi.errors).toHaveLength(errors);
  expectSameConversations(pi);

  const session = await pi.sessionFile();
  await pi.stop();
  const written = [session, ...storedFiles(pi)].map((file) => readFileSync(file, "latin1"));
  const all = [...written, pi.stderr(), JSON.stringify(pi.events)].join("\n");
  expect(provider.stored.ids.filter((id) => all.includes(id))).toEqual([]);
});

it("starts again after a change of model, branch, options or privacy, with age, and in a new process", async () => {
  await using pi = await startContinued();
  const expectRestart = async (reason: string) => {
    await pi.prompt("Next.");
    expect(await pi.command("/context continuation")).toContain(reason);
    await pi.prompt("Next again.");
    expect(shapes(pi.provider.requests.slice(-2))).toBe("WC");
  };
  await expectRestart("no response to continue from");
  await pi.setModel("openai/128k");
  await expectRestart("the model changed");
  const users = (await pi.entries()).filter((entry) => entry.type === "message" && entry.message.role === "user");
  await pi.goTo(users.at(-1)?.id ?? "");
  await expectRestart("the branch changed");
  await pi.send({ type: "set_thinking_level", level: "high" });
  await expectRestart("options changed");
  const privacy = { remoteDefaultAllowed: ["normal"] };
  configure(pi, { nativeContinuation: ON, privacy });
  await expectRestart("the privacy rules changed");
  configure(pi, { nativeContinuation: { ...ON, maxStateAgeMs: 1 }, privacy });
  await pi.prompt("Late.");
  expect(await pi.command("/context continuation")).toContain("older than");
  configure(pi, { nativeContinuation: ON });
  await pi.restart();
  await expectRestart("no response to continue from");
  await pi.send({ type: "new_session" });
  await expectRestart("no response to continue from");
  expectSameConversations(pi);
  expect(pi.errors).toEqual([]);
});

it("continues a model of Pi's catalogue, whose tools and thinking level travel as items", async () => {
  const providers = { openai: { api: "openai-responses" as const, models: [] } };
  await using pi = await startContinued({ model: "openai/gpt-6-astra", providers });
  expect((await pi.state()).model?.baseUrl).toBe(pi.provider.baseUrl("openai", "openai-responses"));
  pi.provider.script(ECHO);
  await pi.prompt("One.");
  await pi.send({ type: "set_thinking_level", level: "high" });
  await pi.prompt("Two.");
  expect(shapes(pi.provider.requests)).toBe("WCC");
  expect(pi.provider.lastRequest().body.input.at(-1)).toMatchObject({ reasoning: { effort: "high" } });
  expectSameConversations(pi);
});
