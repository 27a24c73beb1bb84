import { expect, test } from "vitest";
import { listItems, listingOf } from "./item-listing.ts";

const context = {
  items: [
    { entryId: "a", tokens: 30, byKind: { toolCall: 30 } },
    { entryId: "b", tokens: 90, byKind: { thinking: 80, toolCall: 10 } },
    { entryId: "c", tokens: 50, byKind: { user: 50 } },
  ],
  leftOut: [{ entryId: "z", tokens: 5, byKind: { user: 5 } }],
};
const listed = (route) => listItems(context, listingOf(route)).map(({ entryId }) => entryId);

test("sorting by size leaves the request's order intact", () => {
  expect(listed({})).toEqual(["b", "c", "a"]);
  expect(listed({ sort: "order" })).toEqual(["a", "b", "c"]);
});

test("a filter ranks items by their part of that kind", () => {
  expect(listed({ kind: "toolCall" })).toEqual(["a", "b"]);
});

test("a finding's entries are listed whether sent or left out", () => {
  expect(listed({ only: "z,c" })).toEqual(["c", "z"]);
});

test("unknown values in an address mean the defaults", () => {
  expect(listed({ kind: "constructor", show: "x", sort: "y" })).toEqual(["b", "c", "a"]);
});
