import { join } from "node:path";
import { expect, it } from "vitest";
import { KEY } from "../privacy/planted.ts";
import { EXTENSION } from "../support/played-work.ts";
import { fileWith, scratchFolder } from "../support/session-files.ts";
import {
  configure,
  ECHO,
  expectSameConversations,
  ON,
  payloadsOf,
  shapes,
  startContinued,
  WITNESS,
} from "./continued-pi.ts";

const extension = (body: string) => fileWith(`export default (pi) => { ${body} };`, join(scratchFolder(), "other.mjs"));

it("changes no byte without the user's consent, a matching profile and the right API, or once it is turned off", async () => {
  await using pi = await startContinued({ plimsoll: {}, files: { ".pi/plimsoll.json": { nativeContinuation: ON } } });
  const expectOff = async (reason: string) => {
    await pi.prompt("Hello.");
    expect(pi.provider.lastRequest().raw.toString()).toBe(payloadsOf(pi).at(-1));
    expect(await pi.command("/wrapped")).toBe("");
    expect(await pi.command("/context continuation")).toContain(reason);
    expect(await pi.command("/context adapter")).toContain(reason);
  };
  await expectOff("nativeContinuation.enabled is false");
  configure(pi, { nativeContinuation: { enabled: true } });
  await expectOff("allowProviderStorage is false");
  configure(pi, { nativeContinuation: ON });
  await pi.prompt("One.");
  await pi.prompt("Two.");
  expect(await pi.command("/wrapped")).toBe("api streamSimple");
  expect(await pi.command("/context adapter")).toContain("provider-continuation-v1");
  configure(pi, { nativeContinuation: { ...ON, enabled: false } });
  await expectOff("nativeContinuation.enabled is false");
  configure(pi, { nativeContinuation: ON });
  await pi.setModel("responses/200k");
  await expectOff("matches responses/200k");
  configure(pi, { nativeContinuation: { ...ON, profiles: ["*"] } });
  await pi.setModel("chat/200k");
  await expectOff("only openai-responses");
  expect(shapes(pi.provider.requests)).toBe("PPWCPPP");
});

it("sends only what privacy passed, in a continued call and in a replay", async () => {
  const adds = extension(
    `pi.on("context_with_system", ({ messages }) => ({ messages: messages.flatMap((message) => message.role === "user" ? [message, { ...message, content: ${JSON.stringify(KEY)} }] : [message]) }));`,
  );
  await using pi = await startContinued({ extensions: [EXTENSION, adds, WITNESS] });
  await pi.prompt("Hello.");
  pi.provider.script(ECHO);
  await pi.prompt(`My key is ${KEY}`);
  pi.provider.stored.forget();
  await pi.prompt("Again.");
  expect(shapes(pi.provider.requests)).toBe("WCCcW");
  expect(pi.provider.requests.filter(({ raw }) => raw.includes(KEY))).toEqual([]);
  expectSameConversations(pi);
});

it("leaves summaries and cache warming alone, and carries on after a warming", async () => {
  const cost = { input: 300_000, output: 15, cacheRead: 0.3, cacheWrite: 0 };
  const model = { id: "warm", contextWindow: 200_000, cost, promptCache: { short: 12 } };
  await using pi = await startContinued({
    model: "openai/warm",
    providers: { openai: { api: "openai-responses", models: [model] } },
    settings: { cacheWarming: "idle" },
  });
  await pi.prompt("One.");
  await pi.provider.nextRequest();
  await pi.prompt("Two.");
  expect(shapes(pi.provider.requests)).toMatch(/^WP+C/);
  const from = pi.provider.requests.length;
  const first = (await pi.entries()).find((entry) => entry.type === "message" && entry.message.role === "assistant");
  await pi.goTo(first?.id ?? "", { summarize: true });
  expect(shapes(pi.provider.requests.slice(from))).toMatch(/^P+$/);
});

it("keeps what another extension registered for the provider", async () => {
  const headers = extension(`pi.registerProvider("openai", { headers: { "x-team": "shop" } });`);
  await using pi = await startContinued({ extensions: [headers, EXTENSION, WITNESS] });
  await pi.prompt("One.");
  await pi.prompt("Two.");
  configure(pi, {});
  await pi.prompt("Three.");
  expect(shapes(pi.provider.requests)).toBe("WCP");
  expect(pi.provider.requests.map((request) => request.headers["x-team"])).toEqual(["shop", "shop", "shop"]);
  expect(await pi.command("/wrapped")).toBe("headers");
});
