import { expect, it } from "vitest";
import { PrefixFingerprint } from "./prefix-fingerprint.ts";

const [a, b, c] = ["a", "b", "c"].map((text) => ({ role: "user", content: [{ text }] }));

it("tells a request that extends the last from any other", () => {
  const chain = new PrefixFingerprint();
  const first = chain.advance("m", [a]);
  expect(first.relation).toBe("first");
  expect(chain.advance("m", [structuredClone(a), b])).toMatchObject({
    relation: "extends",
    prefix: { fingerprint: first.fingerprint, length: 1 },
  });
  expect(chain.advance("m", [a, c, b]).relation).toBe("prefix-changed");
  expect(chain.advance("m", [a, c]).relation).toBe("prefix-changed");
  expect(chain.advance("other", [a, c]).relation).toBe("scope-changed");
  expect(chain.advance("m", [a]).fingerprint).toBe(first.fingerprint);
});

it("gives each scope, order and split of the items a fingerprint of its own", () => {
  const requests = [
    ["m", a, b],
    ["m", b, a],
    ["n", a, b],
    ["m", a],
    ["m", "ab"],
    ["m", "a", "b"],
  ];
  const prints = requests.map(([scope, ...items]) => new PrefixFingerprint().advance(scope, items).fingerprint);
  expect(new Set(prints).size).toBe(requests.length);
});

it("reads only the items that are new", () => {
  let reads = 0;
  const items = Array.from({ length: 1000 }, (_, at) => ({
    get text() {
      reads++;
      return `${at}`;
    },
  }));
  const chain = new PrefixFingerprint();
  chain.advance("m", items.slice(0, 998));
  reads = 0;
  chain.advance("m", items);
  expect(reads).toBe(2);
});

it.each([
  [{ input: [] }, { input: {} }],
  [{ id: undefined }, { status: "done" }],
  [{ status: "done" }, { id: undefined }],
])("does not take %j for %j", (before, after) => {
  const chain = new PrefixFingerprint();
  chain.advance("m", [before]);
  expect(chain.advance("m", [after]).relation).toBe("prefix-changed");
});
