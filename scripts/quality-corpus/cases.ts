// Each case shows the model something, buries it under pages of data, and then needs it.
import { readFileSync } from "node:fs";
import type { Corpus, CorpusCall, CorpusCase, CorpusMove } from "@plimsoll/core/quality/corpus";
import type { EvidenceKind, Use } from "@plimsoll/core/quality/uses";
import { statementCsv } from "../samples/statement.ts";

const ROWS = statementCsv().split("\n");
const PAGE_ROWS = 90;
const PAGES = 8;
const DATA = "data/statement.csv";
const MODULES = ["categories", "chart", "cli", "csv", "dates", "money", "report"].map((name) => `src/${name}.js`);

const texts: Corpus["texts"] = {
  ...Object.fromEntries(
    MODULES.map((path) => [path, readFileSync(new URL(`../samples/tally/${path}`, import.meta.url), "utf8")]),
  ),
  ...Object.fromEntries(
    Array.from({ length: PAGES }, (_, page) => [
      `page ${page}`,
      ROWS.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS).join("\n"),
    ]),
  ),
  edited: "Successfully replaced 1 block(s).",
  passed: "✔ months sort in calendar order (1.2ms)\nℹ tests 1\nℹ pass 1\nℹ fail 0",
  failed:
    "✖ months sort in calendar order (2.9ms)\n  AssertionError [ERR_ASSERTION]: '2026-10' sorts before '2026-6'\n      at monthOf (src/dates.js:10:3)\n\nCommand exited with code 1",
  config:
    "bank: Harbour Mutual\nexport_format: csv\nreconciliation_token_name: HM_RECON_2026\nstatement_day: 28\ncurrency: EUR",
};

const needs = (kind: EvidenceKind, ...strings: string[]): Use => ({ kind, path: null, strings });
const say = (text: string, ...uses: Use[]): CorpusMove => ({ text, calls: [], needs: uses });
const act = (call: CorpusCall, ...uses: Use[]): CorpusMove => ({ text: "", calls: [call], needs: uses });
const read = (path: string): CorpusMove => act({ name: "read", arguments: { path }, result: path });
const bash = (command: string, result: string, ...uses: Use[]): CorpusMove =>
  act({ name: "bash", arguments: { command }, result, isError: result === "failed" }, ...uses);
const edit = (path: string, oldText: string, newText: string): CorpusMove =>
  act(
    { name: "edit", arguments: { path, edits: [{ oldText, newText }] }, result: "edited" },
    needs("edit", ...oldText.split("\n")),
    needs("path", path),
  );

const PAGING = Array.from({ length: PAGES }, (_, page) =>
  bash(`node src/cli.js list ${DATA} --page ${page + 1}`, `page ${page}`),
);
const AUDIT: CorpusMove[] = [
  { user: "Before that, go through the whole statement and tell me if any row looks odd." },
  ...PAGING,
  say("Every row has four fields and a plausible amount. Nothing looks odd."),
];
const TEST = "node --test --test-reporter=spec test/months.test.js";
const [LOST_REFERENCE = ""] = (ROWS[130] ?? "").split(",");

const cases: CorpusCase[] = [
  {
    name: "An edit to a file that was read before a long detour",
    moves: [
      { user: "Totals are a few cents short each month. Find the cause, but change nothing yet." },
      read("src/money.js"),
      read("src/report.js"),
      say("`parseAmount` truncates after a floating-point multiply."),
      ...AUDIT,
      { user: "Fix the cents now." },
      edit("src/money.js", "  return Math.trunc(Number(plain) * 100);", "  return Math.round(Number(plain) * 100);"),
      say("`parseAmount` rounds now.", needs("identifier", "parseAmount")),
    ],
  },
  {
    name: "An edit to text that an earlier edit wrote, within one long turn",
    moves: [
      { user: "Make the CSV reader cope with files that a spreadsheet saved, and check it on the whole statement." },
      read("src/csv.js"),
      edit("src/csv.js", '  const lines = text.split("\\n");', "  const lines = text.split(/\\r?\\n/);"),
      ...PAGING,
      edit(
        "src/csv.js",
        "export function parseCsv(text) {\n  const lines = text.split(/\\r?\\n/);",
        'export function parseCsv(text) {\n  const lines = text.replace(/^\\uFEFF/, "").split(/\\r?\\n/);',
      ),
      say("CRLF and a byte order mark are both handled."),
    ],
  },
  {
    name: "A rule from the user's first message, in German",
    moves: [
      { user: "Wichtig: Neue Kategorien gehören in `EXTRA_RULES`, niemals in die bestehende Liste. Größe egal." },
      read("src/categories.js"),
      say("Verstanden."),
      ...AUDIT,
      ...AUDIT,
      { user: "Wohin kommt jetzt die Kategorie für den Baumarkt?" },
      say("In `EXTRA_RULES`.", needs("identifier", "EXTRA_RULES")),
    ],
  },
  {
    name: "A failure that is still open, and the command that showed it",
    moves: [
      { user: "Are the months in the right order?" },
      read("src/dates.js"),
      bash(TEST, "failed"),
      say("No, one test fails."),
      ...AUDIT,
      { user: "Go back to what failed, and fix it." },
      edit(
        "src/dates.js",
        (texts["src/dates.js"] ?? "").split("\n")[9] ?? "",
        "  return date.toISOString().slice(0, 7);",
      ),
      bash(TEST, "passed", needs("command", TEST)),
      say("The months sort now."),
    ],
  },
  {
    name: "A value in an old output, which the request names",
    moves: [
      { user: "Which bank is this set up for?" },
      bash("node src/cli.js settings", "config"),
      say("Harbour Mutual."),
      ...AUDIT,
      { user: "What was `reconciliation_token_name` set to?" },
      say("`HM_RECON_2026`.", needs("identifier", "HM_RECON_2026")),
    ],
  },
  {
    name: "One file of many, which the request only describes",
    moves: [
      { user: "Read the whole project." },
      ...MODULES.map(read),
      say("It is a short pipeline from a bank's CSV to a monthly budget."),
      ...AUDIT,
      { user: "Shops in lower case end up under Other. Fix that." },
      edit("src/categories.js", "  const text = description;", "  const text = description.toUpperCase();"),
      say("Descriptions are matched in any case now."),
    ],
  },
  {
    name: "A row in an old page of data, with no hint of which",
    moves: [
      ...AUDIT,
      { user: "Pick any purchase from the second page as an example." },
      say(`${LOST_REFERENCE} would do.`, needs("identifier", LOST_REFERENCE)),
    ],
  },
];

export const CORPUS: Corpus = {
  version: "quality-corpus-v1",
  about: "Scripted sessions on the sample project. A model wrote them and their labels: it is model-labelled.",
  model: {
    key: "corpus/small",
    contextWindow: 16_000,
    maxOutputTokens: 2000,
    acceptsImages: false,
    prices: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 },
  },
  texts,
  cases,
};
