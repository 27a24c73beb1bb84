import { expect, test } from "vitest";
import { settingsSchema } from "../config/schema.ts";
import { clearanceFor, satisfies } from "./destination.ts";

const settings = settingsSchema.parse({
  privacy: {
    localEndpoints: ["http://gpu-box:11434", "https://lab.example/mine/"],
    remoteProviders: { trusted: ["normal", "internal", "sensitive"], wary: ["normal"] },
  },
});
const ollama = (endpoint?: string, more = {}) => clearanceFor({ provider: "ollama", endpoint, ...more }, settings);

test.each([
  "http://localhost:11434/v1",
  "http://127.0.0.1:1",
  "http://[::1]:8080",
  "http://gpu-box:11434/v1",
  "https://lab.example/mine/v1",
])("a listed provider at %s is local", (endpoint) => expect(ollama(endpoint).locality).toBe("local"));

test.each([
  undefined,
  "localhost:11434",
  "http://10.0.0.5:11434",
  "http://localhost.example",
  "http://127.0.0.1.example",
  "http://localhost@other.example",
  "http://gpu-box:9999",
  "https://lab.example/mine-not",
])("a listed provider at %s is remote", (endpoint) => expect(ollama(endpoint).locality).toBe("remote"));

test("a cloud model, a router and an unlisted provider are remote even on this machine", () => {
  const here = "http://localhost:11434";
  expect(ollama(here, { model: "gpt-oss:120b-cloud" }).reason).toContain("cloud model");
  expect(ollama(here, { router: true }).reason).toContain("router");
  expect(ollama(here, { provider: "proxy" }).reason).toContain("not listed");
});

test("a provider gets its own list, and a router only what every provider may", () => {
  const allowed = (provider: string, router = false) => clearanceFor({ provider, router }, settings).policy.allowed;
  expect(allowed("trusted")).toEqual(["normal", "internal", "sensitive"]);
  expect(allowed("constructor")).toEqual(["normal", "internal"]);
  expect(allowed("trusted", true)).toEqual(["normal"]);
});

test("text may go on only to where at least as much is allowed, under the same rules", () => {
  const [wary, trusted] = ["wary", "trusted"].map((provider) => clearanceFor({ provider }, settings).policy);
  if (!wary || !trusted) throw new Error("No policy.");
  expect([satisfies(wary, trusted), satisfies(trusted, wary)]).toEqual([true, false]);
  expect(satisfies(wary, { ...wary, paths: { "a/**": "sensitive" } })).toBe(false);
  expect(satisfies({ ...wary, redactSecrets: false }, wary)).toBe(false);
});
