import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./markdown.tsx";

const render = (text) => renderToStaticMarkup(<Markdown text={text} />);

test("HTML stays visible, as text", () => {
  expect(render("<script>alert(1)</script>")).toContain("&lt;script&gt;alert(1)&lt;/script&gt;");
  expect(render("a Promise<void> here")).toContain("Promise&lt;void&gt; here");
});

test.each(["javascript:alert(1)", "data:text/html,x", "file:///notes.txt", "/api/status", "//example.test", "#/"])(
  "a link to %s is only its text",
  (address) => {
    expect(render(`[here](${address})`)).toContain("<p>here</p>");
  },
);

test("a web link opens outside, and an image is never fetched", () => {
  expect(render("[docs](https://example.test/a)")).toMatch(/<a href="https:\/\/example.test\/a"[^>]*rel="noreferrer"/);
  expect(render("![plot](https://example.test/a.png)")).not.toMatch(/<img|<link/);
});

test("fenced code is highlighted", () => {
  expect(render("```ts\nconst a = 1\n```")).toContain('<span class="hljs-keyword">const</span>');
});

test.each([">", "- ", "*", "*a", "|"])("text with thousands of %j is shown plain", (opener) => {
  expect(render(`${opener.repeat(4000)}deep${opener.repeat(4000)}`)).toMatch(/^<div class="plain-text">.*deep/);
});
