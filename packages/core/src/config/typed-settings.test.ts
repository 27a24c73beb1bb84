import { expect, it } from "vitest";
import { DEFAULT_SETTINGS } from "./schema.ts";
import { applyTyped } from "./typed-settings.ts";

it("applies each kind of value in turn, to a copy", () => {
  const before = structuredClone(DEFAULT_SETTINGS);
  const settings = applyTyped(DEFAULT_SETTINGS, [
    "enabled=false",
    "context.mode=observer",
    "context.softLimitRatio=0.6",
    "context.softLimitRatio = .5",
    "modelAwareness.overrides.openai/gpt-5.1.contextWindow=64000",
    'modelAwareness.overrides.a/b.2={"ledgerTokens":1}',
    "privacy.paths.**/.env.local=local-only",
    "privacy.localProviders=a, 7",
    "privacy.localEndpoints=http://box/?a=b",
    "privacy.remoteDefaultAllowed=",
  ]);
  expect(settings).toMatchObject({
    enabled: false,
    context: { mode: "observer", softLimitRatio: 0.5 },
    modelAwareness: { overrides: { "openai/gpt-5.1": { contextWindow: 64000 }, "a/b.2": { ledgerTokens: 1 } } },
    privacy: {
      paths: { "**/.env.local": "local-only" },
      localProviders: ["a", "7"],
      localEndpoints: ["http://box/?a=b"],
      remoteDefaultAllowed: [],
    },
  });
  expect(DEFAULT_SETTINGS).toEqual(before);
});

it.each([
  ["enabled", "KEY=VALUE"],
  ["enabled=yes", 'enabled must be true or false, not "yes"'],
  ["context.ledgerTokens=", "must be a whole number"],
  ["context.ledgerTokens=28.000", 'not "28.000"'],
  ["ledgerTokens=1", "Did you mean context.ledgerTokens?"],
  ["modelAwareness.overrides.a/b.1.contexWindow=1", "Did you mean modelAwareness.overrides.a/b.1.contextWindow?"],
  ['modelAwareness.overrides.*={"window":1}', '"modelAwareness.overrides.*.window" is not a setting'],
  ["privacy.remoteProviders.openai=normal,local-only", 'not "local-only"'],
  ["privacy.paths={a}", "is not valid JSON"],
])("refuses %s", (text, message) => {
  expect(() => applyTyped(DEFAULT_SETTINGS, [text])).toThrow(message);
});
