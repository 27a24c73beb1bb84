import { expect, it } from "vitest";
import { resolveSettings } from "../config/layers.ts";
import { DEFAULT_SETTINGS, settingsSchema } from "../config/schema.ts";
import { isOpen } from "../privacy/destination.ts";
import { isSemantic, profileOf } from "./profile.ts";

const profile = (embedding, privacy = {}) => profileOf(settingsSchema.parse({ privacy, retrieval: { embedding } }));
const REMOTE = { endpoint: "https://api.example.com/v1", provider: "acme", model: "small" };

it.each([
  ["owner/name-8M", "hub"],
  ["/models/potion", "folder"],
  ["~/potion", "folder"],
  ["C:/models", "folder"],
  ["C:\\models", "folder"],
])("reads %s as a %s", (staticModel, kind) => {
  expect(profile({ staticModel }).source.kind).toBe(kind);
});

it.each(["../up", "./here", "a/b/c", "potion"])("refuses the ambiguous model %s", (staticModel) => {
  expect(() => profile({ staticModel })).toThrow("owner/name");
});

it("needs consent for that exact remote provider and model, and privacy on", () => {
  const consented = { ...REMOTE, remoteProfiles: ["acme/small"] };
  expect(() => profile({ ...REMOTE, remoteProfiles: ["acme/large", "other/small"] })).toThrow("remoteProfiles");
  expect(() => profile(consented, { enabled: false })).toThrow("privacy.enabled is off");
  expect(() => profile(consented, { defaultClassification: "sensitive" })).toThrow("Nothing is sent");
  expect(profile(consented).policy).toMatchObject({ allowed: ["normal", "internal"], redactSecrets: true });
});

it("takes an endpoint for local only as privacy does", () => {
  const local = { endpoint: "http://localhost:11434/v1", provider: "ollama", model: "nomic" };
  expect(isOpen(profile(local).policy)).toBe(true);
  for (const change of [{ provider: "proxy" }, { endpoint: REMOTE.endpoint }, { model: "nomic:cloud" }]) {
    expect(() => profile({ ...local, ...change })).toThrow("is remote");
  }
});

it("is off by default, and a project can change none of it", () => {
  const text = JSON.stringify({
    retrieval: { semantic: true, embedding: { ...REMOTE, remoteProfiles: ["acme/small"], batchSize: 1 } },
  });
  const { settings } = resolveSettings([
    { scope: "project", path: "p", fromDs4: false, content: { kind: "text", text } },
  ]);
  expect(settings).toEqual(DEFAULT_SETTINGS);
  expect(isSemantic(settings)).toBe(false);
});
