import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { resolveSettings } from "./layers.ts";
import { reportAt } from "./report.ts";
import { DEFAULT_SETTINGS, PRIVACY_LEVELS } from "./schema.ts";

const file = (scope, content, fromDs4 = false) => ({
  scope,
  path: scope,
  fromDs4,
  content: { kind: "text", text: typeof content === "string" ? content : JSON.stringify(content, null, 2) },
});
const resolve = (global, project = {}) => resolveSettings([file("global", global), file("project", project)]);

const STRICTEST = {
  enabled: true,
  redactSecrets: true,
  defaultClassification: "local-only",
  remoteDefaultAllowed: [],
  localProviders: [],
  localEndpoints: [],
};

it("lays a project's budgets over the global file, and says where each value comes from", () => {
  const resolved = resolve(
    { context: { ledgerTokens: 1, maxImages: 2 }, modelAwareness: { overrides: { "a/b.1": { contextWindow: 5000 } } } },
    { context: { ledgerTokens: 3 }, modelAwareness: { overrides: { "a/b.1": { maxOutputTokens: 9 } } } },
  );
  expect(resolved.notices).toEqual([]);
  expect(resolved.settings.modelAwareness.overrides).toEqual({ "a/b.1": { contextWindow: 5000, maxOutputTokens: 9 } });
  expect(["ledgerTokens", "maxImages", "mode"].map((name) => reportAt(resolved, ["context", name]))).toMatchObject([
    { value: 3, source: "project" },
    { value: 2, source: "global" },
    { value: "managed", source: "default" },
  ]);
});

it("names a bad value and a typo by line, and applies the rest", () => {
  const { settings, notices } = resolve({ context: { hardLimitRatio: 90, softLimitRato: 0.5, maxImages: 3 } });
  expect(settings).toEqual({ ...DEFAULT_SETTINGS, context: { ...DEFAULT_SETTINGS.context, maxImages: 3 } });
  expect(notices).toEqual([
    "global:3: context.hardLimitRatio must be a number from 0.05 to 1, not 90. It is ignored.",
    'global:4: "context.softLimitRato" is not a setting. Did you mean context.softLimitRatio? It is ignored.',
  ]);
});

it.each(["gpt-5", "openai/gpt-*"])("names the override %s, which no model can match, and applies the rest", (name) => {
  const { settings, notices } = resolve({
    modelAwareness: { overrides: { [name]: { ledgerTokens: 1 }, "*": { ledgerTokens: 2 } } },
  });
  expect(settings.modelAwareness.overrides).toEqual({ "*": { ledgerTokens: 2 } });
  expect(notices).toEqual([expect.stringMatching(/gpt-.*provider\/model/)]);
});

it("takes names that objects inherit as any other", () => {
  const text = `{ "__proto__": { "a": 1 }, "privacy": { "paths": { "constructor": "local-only" } } }`;
  const { settings, notices } = resolve(text);
  expect(settings.privacy.paths).toEqual({ constructor: "local-only" });
  expect(notices).toEqual([expect.stringContaining('"__proto__" is not a setting')]);
});

it("keeps control characters in a key out of its notice", () => {
  const { notices } = resolve({}, { privacy: { paths: { "a\u001b[2J": 1 } } });
  expect(notices).toEqual([expect.stringContaining("privacy.paths.a [2J must be")]);
});

describe("a mistake never weakens privacy", () => {
  it.each([
    ['{\n"enabled": true\n"privacy": {}}', "comma expected on line 3"],
    ["", "is empty"],
    [`{${'"what": 1,'.repeat(10_000)}}`, "more than 200 mistakes"],
    ["[]", "it must hold an object"],
    ["[".repeat(100_000), "nested too deeply"],
  ])("in a file that cannot be parsed (%#)", (text, cause) => {
    for (const { settings, notices } of [resolve(text), resolve({ privacy: { enabled: false } }, text)]) {
      expect(settings.privacy).toMatchObject(STRICTEST);
      expect(notices).toEqual([expect.stringContaining(cause)]);
    }
  });

  const rules = { "secret/**": "local-only" };
  it.each([
    [{ privacy: { defaultClassification: "secret" } }, { defaultClassification: "local-only" }],
    [{ privacy: { paths: { a: "sensitve", b: "internal" } } }, { paths: { a: "local-only", b: "internal" } }],
    [{ privacy: { remoteDefaultAllowed: ["normal", "local-only"] } }, { remoteDefaultAllowed: ["normal"] }],
    [{ privacy: { remoteProviders: { openai: "normal" } } }, { remoteProviders: { openai: [] } }],
    [{ privacy: { localProvider: [] } }, { localProviders: [], defaultClassification: "normal" }],
    [{ privacy: { paths: ["secret/**"] } }, { defaultClassification: "local-only" }],
    [{ privacy: { path: rules } }, { defaultClassification: "local-only" }],
    [{ privacy: { paths: { "": "internal" } } }, { defaultClassification: "local-only" }],
    [{ "privacy.paths": rules }, { defaultClassification: "local-only" }],
    [{ context: { paths: rules } }, { defaultClassification: "local-only" }],
    [{ security: { paths: rules } }, { defaultClassification: "local-only" }],
    [{ privacy: { neverSend: ["secret/**"] } }, STRICTEST],
    [{ privcy: { paths: rules } }, STRICTEST],
    [{ Privacy: { paths: rules } }, STRICTEST],
    [{ privacy: true }, STRICTEST],
    ['{"privacy": {"paths": {"a": "sensitive", "a": "normal"}}}', { paths: { a: "local-only" } }],
  ])("%j", (content, privacy) => {
    for (const { settings, notices } of [resolve(content), resolve({}, content)]) {
      expect(settings.privacy).toMatchObject(privacy);
      expect(notices).toEqual([expect.stringContaining("Until it is fixed")]);
    }
  });

  it("when a section is written twice", () => {
    const text = '{"privacy": {"paths": {"a": "sensitive"}}, "privacy": {"localProviders": []}}';
    expect(resolve(text).settings.privacy).toMatchObject({ paths: { a: "sensitive" }, localProviders: [] });
  });
});

describe("a project", () => {
  it.each([
    { enabled: false },
    { context: { mode: "observer" } },
    { privacy: { enabled: false } },
    { privacy: { redactSecrets: false } },
    { privacy: { localProviders: [...DEFAULT_SETTINGS.privacy.localProviders, "openai"] } },
    { privacy: { localEndpoints: ["https://example.com"] } },
    { privacy: { remoteDefaultAllowed: ["normal", "internal", "sensitive"] } },
    { storage: { databasePath: "elsewhere.db" } },
  ])("cannot set %j", (project) => {
    const { settings, notices } = resolve({}, project);
    expect(settings).toEqual(DEFAULT_SETTINGS);
    expect(notices).toEqual([expect.stringMatching(/^project:\d+: /)]);
  });

  it("can make privacy stricter", () => {
    const privacy = {
      enabled: true,
      paths: { a: "sensitive" },
      remoteProviders: { x: ["normal"] },
      localProviders: [],
    };
    const { settings, notices } = resolve({ privacy: { enabled: false, paths: { a: "internal" } } }, { privacy });
    expect(settings.privacy).toMatchObject(privacy);
    expect(notices).toEqual([]);
  });

  it("never gives a provider or a path more than the global file does", async () => {
    const level = fc.constantFrom(...PRIVACY_LEVELS);
    const names = fc.constantFrom("a", "b");
    const privacy = fc.record(
      {
        defaultClassification: level,
        paths: fc.dictionary(names, level),
        remoteDefaultAllowed: fc.array(level),
        remoteProviders: fc.dictionary(names, fc.array(level)),
        localProviders: fc.array(names),
      },
      { requiredKeys: [] },
    );
    const rank = (name = "normal") => PRIVACY_LEVELS.indexOf(name);
    const allowed = (rules, name) => rules.remoteProviders[name] ?? rules.remoteDefaultAllowed;
    const property = fc.property(privacy, privacy, names, (global, project, name) => {
      const before = resolve({ privacy: global }).settings.privacy;
      const after = resolve({ privacy: global }, { privacy: project }).settings.privacy;
      expect(allowed(before, name)).toEqual(expect.arrayContaining(allowed(after, name)));
      expect(before.localProviders).toEqual(expect.arrayContaining(after.localProviders));
      expect(rank(after.paths[name])).toBeGreaterThanOrEqual(rank(before.paths[name]));
      expect(rank(after.defaultClassification)).toBeGreaterThanOrEqual(rank(before.defaultClassification));
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

it("reads DS4's file, and lists in one notice what has no effect here", () => {
  const ds4 = { context: { softLimitRatio: 0.6, recentTailTokens: 1 }, storage: { databasePath: "x.db" } };
  const { settings, notices } = resolveSettings([file("global", ds4, true)]);
  expect(settings).toEqual({ ...DEFAULT_SETTINGS, context: { ...DEFAULT_SETTINGS.context, softLimitRatio: 0.6 } });
  expect(notices).toEqual([expect.stringMatching(/no effect here: context.recentTailTokens, storage/)]);
});

it("does not let DS4's semantic switch, which needed no network, start a download", () => {
  const ds4 = { retrieval: { semantic: true, embedding: { provider: "ds4-local", model: "feature-hash-v1" } } };
  const { settings, notices } = resolveSettings([file("global", ds4, true)]);
  expect(settings).toEqual(DEFAULT_SETTINGS);
  expect(notices).toEqual([
    expect.stringContaining("no effect here: retrieval.semantic, retrieval.embedding.provider"),
  ]);
});
