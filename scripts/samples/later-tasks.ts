import { fenced, type Task } from "./task.ts";

export const CHART_TASK: Task = {
  title: "The chart fits its tallest month",
  request: "Yes, fix the scale.",
  thought: "The scale comes from the first month only, so any dearer month runs past the margin.",
  module: "chart",
  subject: "scaleFor",
  check: "assert.equal(scaleFor([{ total: 100 }, { total: 240 }]), 1);",
  diagnosis: "It should scale to the largest total, not the first.",
  fix: [["months[0].total", "Math.max(...months.map((month) => month.total))"]],
  conclusion: "The tallest bar now ends exactly at the top margin, and the others are in proportion to it.",
};

export const EXPORT_TASKS: Task[] = [
  {
    title: "Exported fields are quoted",
    request: "Next, export. Whatever `toCsv` writes should read back the same.",
    thought: "The reader understands quotes now but the writer never produces them. A round trip is the natural test.",
    module: "csv",
    subject: "parseCsv, toCsv",
    check: `const rows = [{ description: 'BOOKS, 12" MAPS', amount: "-12.00" }];\nassert.deepEqual(parseCsv(toCsv(rows)), rows);`,
    diagnosis: "The writer joins raw values, so a comma makes a new column.",
    misstep: {
      edit: ["String(value);", `(/[",]/.test(value) ? '"' + value + '"' : String(value));`],
      lesson: "The comma survives, but the inch mark closes the field early. Quotes inside a field must be doubled.",
    },
    fix: [[`'"' + value + '"'`, `'"' + value.replaceAll('"', '""') + '"'`]],
    conclusion: `Fields are quoted only when they need it:\n\n${fenced("csv", 'description,amount\n"BOOKS, 12"" MAPS",-12.00')}`,
  },
  {
    title: "Split bills add up",
    request: "Splitting 100.00 three ways gives 33.33 each. Where does the last cent go?",
    thought:
      "Each share is rounded alone. Taking differences of rounded running totals always adds up, for negatives too.",
    module: "money",
    subject: "split, sum",
    check: "for (const cents of [10000, -10000, 1, 200]) assert.equal(sum(split(cents, 3)), cents);",
    diagnosis: "Nowhere: it is lost. I'll round the running total instead of each share.",
    fix: [
      [
        "  return Array.from({ length: ways }, () => Math.round(cents / ways));",
        "  const upTo = (payers) => Math.round((cents * payers) / ways);\n  return Array.from({ length: ways }, (_, payer) => upTo(payer + 1) - upTo(payer));",
      ],
    ],
    conclusion: `Shares always add up now, and differ by a cent at most:\n\n${fenced("js", "split(10000, 3); // [3333, 3334, 3333]")}`,
  },
  {
    title: "Thousands separators are accepted",
    request: 'The savings account writes big amounts as "1,250.00". Can we read those?',
    thought:
      "Stripping every comma would turn a decimal comma such as 12,50 into 1250. Only strip commas before exactly three digits.",
    module: "money",
    subject: "parseAmount",
    check: 'assert.equal(parseAmount("-1,250.00"), -125000);\nassert.ok(Number.isNaN(parseAmount("12,50")));',
    diagnosis: "`Number` rejects separators. I'll remove a comma only where three digits follow it.",
    fix: [["text.trim()", 'text.trim().replace(/,(?=\\d{3}(\\D|$))/g, "")']],
    readsData: true,
    conclusion:
      "`1,250.00` is read correctly. I deliberately did **not** accept `12,50`: guessing wrong there would be off by a factor of a hundred.",
  },
  {
    title: "Short rows are reported",
    request: "A download got cut off halfway through a line and the error was useless. Tell me which row is broken.",
    thought: "The parser knows how many columns to expect, so that is the place to complain.",
    module: "csv",
    subject: "parseCsv",
    check: 'assert.throws(() => parseCsv("a,b,c\\n1,2,3\\n4,5"), /Row 2 has 2 fields, not 3/);',
    diagnosis: "Missing fields become `undefined` and fail much later. I'll check the count as each row is read.",
    fix: [
      [
        "rows.map((fields) => {",
        'rows.map((fields, index) => {\n    if (fields.length !== header.length) {\n      throw new Error("Row " + (index + 1) + " has " + fields.length + " fields, not " + header.length);\n    }',
      ],
    ],
    conclusion:
      "A cut-off file now fails with `Row 2 has 2 fields, not 3`. Rows are counted from the first one after the header.",
  },
];

export const EMPTY_REPORT_TASK: Task = {
  title: "An empty statement says so",
  request: "A statement with no transactions prints a blank line. Make it say something.",
  thought: "renderReport joins zero blocks into an empty string.",
  module: "report",
  subject: "renderReport",
  check: 'assert.equal(renderReport([]), "No spending in this statement.");',
  diagnosis: "With no months there is nothing to join.",
  fix: [['blocks.join("\\n\\n")', 'blocks.join("\\n\\n") || "No spending in this statement."']],
  conclusion:
    "It now prints `No spending in this statement.` and still exits with 0, since an empty month is not an error.",
};
