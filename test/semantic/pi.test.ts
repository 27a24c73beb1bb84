import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ENV, KEY, marked, PLANTED, startPlanted, workLocally } from "../privacy/planted.ts";
import { ANSWER, modelFolder, QUESTION, semanticWith, startEndpoint } from "../support/embeddings.ts";
import { parkedCar } from "../support/parked-car.ts";
import { callTool, startWithPlimsoll, storedFiles } from "../support/plimsoll-pi.ts";
import { sessionFile } from "../support/session-files.ts";

const PATIENT = { timeoutMs: 30_000 };
const sent = (pi) => JSON.stringify(pi.provider.lastRequest().messages);
const consented = (endpoint: string) => ({
  endpoint,
  provider: "acme",
  model: "small",
  remoteProfiles: ["acme/small"],
  ...PATIENT,
});

async function askedAfterFold(settings?: object, answer?: string) {
  const pi = await startWithPlimsoll({ session: sessionFile(parkedCar(answer)) }, settings);
  await pi.command("/context fold");
  await pi.prompt("ok");
  expect(sent(pi)).not.toContain(ANSWER);
  await pi.prompt(QUESTION);
  return pi;
}

it("is off by default, and then stores nothing", async () => {
  await using pi = await askedAfterFold();
  expect(sent(pi)).not.toContain(ANSWER);
  expect(storedFiles(pi).join()).not.toMatch(/vectors|models/);
});

it("brings back folded text by its meaning, and a resumed session keeps its bytes without the model", async () => {
  const staticModel = modelFolder();
  await using pi = await askedAfterFold(semanticWith({ staticModel, ...PATIENT }));
  expect(sent(pi)).toContain(ANSWER);
  const before = pi.provider.lastRequest().messages;
  expect(await callTool(pi, "context_recall", { query: "car" })).toContain(ANSWER);
  expect(pi.notices.filter(({ level }) => level !== "info")).toEqual([]);

  rmSync(join(staticModel, "model.safetensors"));
  await pi.restart();
  await pi.prompt("And the physician?");
  await pi.prompt("And the weather?");
  expect(pi.provider.lastRequest().messages.slice(0, before.length - 1)).toEqual(before.slice(0, -1));
  expect(sent(pi).split("And the physician")[0]?.split(ANSWER).length).toBe(3);
  expect(pi.notices.filter(({ message }) => message.includes("there is no such file"))).toHaveLength(1);
  expect(pi.errors).toEqual([]);
});

it("does not use the vector of text that the model may not see", async () => {
  const settings = semanticWith({ staticModel: modelFolder(), ...PATIENT });
  await using pi = await askedAfterFold(settings, marked(ANSWER));
  expect(await callTool(pi, "context_recall", { query: "car" })).not.toContain("#3 ");
  expect(sent(pi)).not.toContain("automobile");
  await pi.setModel("ollama/200k");
  expect(await callTool(pi, "context_recall", { query: "car" })).toContain(ANSWER);
});

it("filters what a remote endpoint is sent while a local model works, queries too", async () => {
  const endpoint = await startEndpoint();
  await using pi = await startPlanted({}, semanticWith(consented(endpoint.url)));
  await pi.prompt("Start with the harmless weather.");
  await workLocally(pi);
  await pi.prompt(`Remember ${marked("Ox")} and\n${ENV}`);
  await callTool(pi, "context_recall", { query: "feathered friends" });
  await callTool(pi, "context_recall", { query: KEY });
  await pi.prompt("One last harmless question.");
  const inputs = endpoint.inputs.join("\n");
  expect(inputs).toContain("harmless weather");
  expect(inputs).toContain("harmless question");
  for (const word of [...PLANTED, "Ox"]) expect(inputs).not.toContain(word);
});

it("sends nothing to a remote endpoint without consent, and says so once", async () => {
  const endpoint = await startEndpoint();
  await using pi = await askedAfterFold(semanticWith({ ...consented(endpoint.url), remoteProfiles: [] }));
  expect(endpoint.inputs).toEqual([]);
  expect(pi.notices.filter(({ message }) => message.includes("remoteProfiles"))).toHaveLength(1);
});

it.each([
  ["fails", 30_000, "it answered 401"],
  ["hangs", 50, "was not ready within 50 ms"],
] as const)("keeps the lexical result when the endpoint %s", async (behaviour, timeoutMs, notice) => {
  const endpoint = Object.assign(await startEndpoint(), { behaviour });
  await using pi = await askedAfterFold(semanticWith({ ...consented(endpoint.url), timeoutMs }));
  await pi.prompt("Which level is the automobile parked on?");
  expect(sent(pi)).toContain(ANSWER);
  expect(pi.notices.filter(({ message }) => message.includes(notice))).toHaveLength(1);
  expect(pi.errors).toEqual([]);
});
