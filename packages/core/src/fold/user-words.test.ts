import { expect, test } from "vitest";
import { Branch } from "../history/branch.ts";
import type { Message } from "../history/message.ts";
import { textOfSections } from "./fold.ts";
import { userWords } from "./user-words.ts";

function fold(length: number) {
  const messages = Array.from({ length }, (_, at): Message => {
    return { role: "user", id: `m${at}`, time: 0, content: [{ type: "text", text: `Request ${at}.` }] };
  });
  let counted = 0;
  const sections = userWords(Branch.of(messages), { end: length, except: -1 }, 100, () => {
    counted++;
    return 10;
  });
  return { sections, counted };
}

test("keeps the first message and the newest, and counts all those between as lost", () => {
  const { sections } = fold(1000);
  expect(sections.map(({ at }) => at)).toEqual([0, undefined, 991, 992, 993, 994, 995, 996, 997, 998, 999]);
  expect(textOfSections(sections)).toContain("[990 message(s) from the user, up to #991, did not fit.]");
});

test("reads no more messages in a longer session", () => {
  expect(fold(1000).counted).toBe(fold(100).counted);
});
