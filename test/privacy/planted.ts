// Words that must not reach a remote provider. Keys are put together here, so that no file holds one.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import type { Pi, PiOptions } from "../support/pi.ts";
import { startWithPlimsoll, storedFiles } from "../support/plimsoll-pi.ts";

export const APIS = ["chat", "responses", "messages"] as const;

export const KEY = ["ghp", "Zq7".repeat(12)].join("_");
const PASSWORD = ["Tr0ub", "4dor3"].join("-");
export const MARKED = "Bluebird";
export const FILED = "The merger closes on the ninth of Thermidor";
export const DERIVED = "a paraphrase about a feathered codename";
export const IN_PROMPT = "Nightjar";
export const PLANTED = [KEY, PASSWORD, MARKED, "Thermidor", "feathered", IN_PROMPT];

export const marked = (text: string, level = "local-only") => `[ds4:${level}]${text}[/ds4:${level}]`;
export const call = (name: string, values: Record<string, unknown>) => ({ calls: [{ name, arguments: values }] });
export const placeholdersIn = (text: string) => [...new Set(text.match(/REDACTED_SECRET_\w{10}/g))];

export const ENV = `PORT=8080\nGITHUB_TOKEN=${KEY}\nDB_PASSWORD=${PASSWORD}\n`;
const FILES = {
  ".env": ENV,
  "deal/notes.txt": `${FILED}\n`,
  "plain.txt": "Nothing to hide here.\n",
  "AGENTS.md": `Be brief. ${marked(IN_PROMPT, "sensitive")}\n`,
};
const SETTINGS = { privacy: { paths: { "deal/**": "local-only" } } };

export const startPlanted = (options: PiOptions = {}, settings: object = {}) =>
  startWithPlimsoll({ ...options, files: { ...FILES, ...options.files } }, { ...SETTINGS, ...settings });

/** With the local model: marked text, a restricted file, secrets, and replies that derive from them. */
export async function workLocally(pi: Pi) {
  await pi.setModel("ollama/200k");
  pi.provider.script(
    { thinking: `${MARKED} it is`, ...call("read", { path: "deal/notes.txt" }) },
    call("bash", { command: `cat .env # ${DERIVED}` }),
    `Here is ${DERIVED}.`,
  );
  await pi.prompt(`The codename is ${marked(MARKED)}. Look around.`);
}

export const remoteRequests = (pi: Pi) => pi.provider.requests.filter(({ provider }) => provider !== "ollama");

export function expectNoLeak(pi: Pi) {
  const sent = remoteRequests(pi).map(({ raw }) => raw.toString());
  expect(PLANTED.filter((word) => sent.some((body) => body.includes(word)))).toEqual([]);
  expect(pi.provider.requests.flatMap(({ error }) => error ?? [])).toEqual([]);
}

/** Journals and logs. The cache holds a search index and artifacts, which are for this machine. */
export function expectNoWordsInRecords(pi: Pi) {
  const records = storedFiles(pi).filter((path) => !/[/\\]plimsoll[/\\]cache[/\\]/.test(path));
  const texts = [...records.map((path) => readFileSync(path, "utf8")), pi.stderr(), JSON.stringify(pi.notices)];
  expect(records.length).toBeGreaterThan(0);
  expect(PLANTED.filter((word) => texts.some((text) => text.includes(word)))).toEqual([]);
}
