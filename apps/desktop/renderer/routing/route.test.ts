import { expect, test } from "vitest";
import { href, parseRoute } from "./route.ts";

test("any text survives in an address", () => {
  const text = "a b+c/d?e=f&g#h%é";
  const session = { screen: "session", key: text, tab: "cost", call: 12, leaf: text, entry: text, item: text };
  const list = { screen: "sessions", params: { filter: text } };
  expect(parseRoute(href(session))).toEqual(session);
  expect(parseRoute(href(list))).toEqual(list);
});

test.each(["", "#", "#/", "#/nowhere", "#/session", "#/session/"])("%j leads to the list", (hash) => {
  expect(parseRoute(hash).screen).toBe("sessions");
});

test("an address that was cut short or mistyped still parses", () => {
  expect(parseRoute("#/session/ab%2?call=-3")).toEqual({ screen: "session", key: "ab%2" });
});
