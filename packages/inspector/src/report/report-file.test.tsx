import { figuresOf, METRICS } from "@plimsoll/core/quality/metrics";
import { emptyTally } from "@plimsoll/core/quality/tally";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, it } from "vitest";
import type { QualityView } from "../api/quality-views.ts";
import { REPORT_FORMATS } from "./formats.ts";
import { reportFile } from "./report-file.ts";

function viewOf({ title = "Fix hush", model = "anthropic/opus", id = "hush-launch", set = [] } = {}): QualityView {
  const measured = figuresOf({ ...emptyTally(), calls: 4, cost: 2, stockCost: 3, ratios: { path: [3, 4] } });
  const figures = [measured, measured];
  const group = (name) => ({ name, sessionKeys: ["hushkey"], figures });
  const cwd = "/home/hush/hush";
  return {
    headline: "The answer.",
    sides: [
      { side: { kind: "recorded" }, label: "Recorded" },
      { side: { kind: "replay", set }, label: `Plimsoll (${set})` },
    ],
    metrics: METRICS,
    totals: figures,
    sessions: [{ key: "hushkey", id, title, cwd, startedAt: 0, figures, copiedCalls: 0, unscoredCalls: 0 }],
    byProject: [group(cwd)],
    byModel: [group(model)],
    byWeek: [group("2026-01-05"), group("2026-01-19")],
    failures: [{ key: "hushkey", title: "hush", message: "/home/hush/a.jsonl is gone" }],
    assumptions: ["It measures what was shown."],
  };
}

const written = (view, format, titles = false) => reportFile(view, { format, titles }).text;

it.each(REPORT_FORMATS)(
  "%s names no title, folder, chosen id or private setting, and titles only on request",
  (format) => {
    const view = viewOf({ model: "local//home/hush/q.gguf", set: ["privacy.words=hush", "context.ledgerTokens=900"] });
    expect(written(view, format)).not.toContain("hush");
    expect(written(view, format)).toContain("context.ledgerTokens=900");
    expect(written(view, format, true).match(/.{4}hush/g)).toEqual(expect.arrayContaining(["Fix hush"]));
    expect(written(view, format, true).replaceAll("Fix hush", "")).not.toContain("hush");
  },
);

it.each([
  ["local/C:\\Users\\me\\q.gguf", "local/q.gguf"],
  ["litellm/openai//home/me/q", "litellm/q"],
  ["local/file:///home/me/q", "local/q"],
  ["local/~/me/q", "local/q"],
  ["local/models/me/q.gguf", "local/q.gguf"],
  ["local/me/q.gguf", "local/q.gguf"],
  ["local/home/me/models/q", "local/q"],
  ["/home/me/server/q", "q"],
  ["C:\\Users\\me\\server/q", "q"],
  ["vertex/projects/me/locations/eu/endpoints/7", "vertex/7"],
  ["bedrock/arn:aws:bedrock:eu-west-1:123456789012:inference-profile/q", "bedrock/q"],
  ["no model", "no model"],
  ["openrouter/meta/llama-3.1:free", "openrouter/meta/llama-3.1:free"],
])("calls the model %s %s", (model, name) => {
  expect(JSON.parse(written(viewOf({ model }), "json")).byModel[0].name).toBe(name);
});

it("leaves what was not measured empty, null or in words", () => {
  expect(written(viewOf(), "md")).toMatch(/Edit recall \|[^|]+\| not measured \| not measured \|/);
  expect(written(viewOf(), "html")).toMatch(/Edit recall<small>[^<]+<\/small><\/th><td class="muted">not measured/);
  expect(JSON.parse(written(viewOf(), "json")).totals[0].rates.edit.value).toBeNull();
  const [headings, total] = written(viewOf(), "csv").split("\r\n");
  const cell = (name) => total.split(",")[headings.split(",").indexOf(`"${name}"`)];
  expect([cell("edit"), cell("evidence"), cell("cost")]).toEqual(["", "0.75", "2"]);
});

it("keeps a title and a model's name as text in HTML", () => {
  const page = written(viewOf({ title: "Why <script> & </table>?", model: 'a/<img src="b">' }), "html", true);
  expect(page).toContain("Why &lt;script&gt; &amp; &lt;/table&gt;?");
  expect(page).not.toMatch(/<script|<img|<link|href=|url\(|https?:/);
  expect(page).toContain('aria-label="Evidence recall by week"');
});

it.each(["a | b \\| c\\", "![x](y) **z** `q` ~~s~~ _u_", "<b>bold</b> &amp; $a$", "one\r\n# two"])(
  "keeps %j in one cell of Markdown",
  (title) => {
    const source = written(viewOf({ title }), "md", true);
    const page = renderToStaticMarkup(<Markdown remarkPlugins={[remarkGfm]}>{source}</Markdown>);
    expect(page).toContain(renderToStaticMarkup(<td>{`${title.replace(/\s/g, " ")} (Project 1)`}</td>));
  },
);

it.each(["=1+1", "+1", "-1", "@SUM(A1)", "\t=1+1"])("keeps %j from being a formula", (text) => {
  const sheet = written(viewOf({ title: text, model: text }), "csv", true);
  expect(sheet.split(`"'${text.trim()}"`)).toHaveLength(5);
});
