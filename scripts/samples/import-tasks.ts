import { fenced, type Task } from "./task.ts";

export const IMPORT_TASKS: Task[] = [
  {
    title: "Amounts are read to the exact cent",
    request:
      "My totals are a few cents short of the bank's every month. Find out why. Keep amounts as integer cents, and add no dependencies.",
    thought:
      "Short by a few cents, and always in the same direction. That sounds like truncation after a floating-point multiply, not a missing row.",
    module: "money",
    subject: "parseAmount",
    check: 'assert.equal(parseAmount("-19.99"), -1999);\nassert.equal(parseAmount("4.35"), 435);',
    diagnosis: "There it is: `19.99 * 100` is `1998.9999999999998`, and `Math.trunc` drops the last cent.",
    fix: [["Math.trunc(", "Math.round("]],
    readsData: true,
    conclusion: `The missing cents came from **truncating a float**:\n\n${fenced("js", "19.99 * 100; // 1998.9999999999998")}\n\n\`parseAmount\` now rounds. Truncation always moves towards zero, which is why you were short every month and never over.`,
  },
  {
    title: "Quoted fields may hold commas",
    request: 'The new export has rows like `TX1,2026-06-03,"BOOKS, MAPS AND PRINTS",-12.00` and those come out as NaN.',
    thought: "A comma inside quotes shifts every later column, so the amount ends up being part of the description.",
    module: "csv",
    subject: "splitFields",
    check: `assert.deepEqual(splitFields('a,"b, c",d'), ["a", "b, c", "d"]);\nassert.deepEqual(splitFields('"12"" PIZZA",,x'), ['12" PIZZA', "", "x"]);`,
    diagnosis: "`splitFields` is a bare `split`. I'll match whole fields instead.",
    misstep: {
      edit: [
        'return line.split(",");',
        `return line.match(/"[^"]*"|[^,]+/g).map((field) => field.replaceAll('"', ""));`,
      ],
      lesson:
        "That handles the comma, but loses empty fields and breaks on doubled quotes. A small scanner will be clearer than a bigger pattern.",
    },
    fix: [
      [
        `return line.match(/"[^"]*"|[^,]+/g).map((field) => field.replaceAll('"', ""));`,
        `const fields = [""];\n  let quoted = false;\n  for (let at = 0; at < line.length; at++) {\n    const char = line[at];\n    if (quoted && char === '"' && line[at + 1] === '"') fields[fields.length - 1] += line[at++];\n    else if (char === '"') quoted = !quoted;\n    else if (char === "," && !quoted) fields.push("");\n    else fields[fields.length - 1] += char;\n  }\n  return fields;`,
      ],
    ],
    conclusion:
      'Quoted fields work now.\n\n| Input | Fields |\n|---|---|\n| `a,"b, c",d` | `a` · `b, c` · `d` |\n| `"12"" PIZZA",,x` | `12" PIZZA` · *(empty)* · `x` |\n\nA line break *inside* quotes is still unsupported, because lines are split first. Your statement has none.',
  },
  {
    title: "Files saved by a spreadsheet are read",
    request:
      "I opened the statement in a spreadsheet, saved it, and now tally crashes with `Cannot read properties of undefined (reading 'trim')`.",
    thought: "Spreadsheets write CRLF, so the last header would be `amount\\r`, and row.amount undefined.",
    module: "csv",
    subject: "parseCsv",
    check:
      'const saved = "\\uFEFFreference,amount\\r\\nTX1,-4.00\\r\\n";\nassert.deepEqual(parseCsv(saved), [{ reference: "TX1", amount: "-4.00" }]);',
    diagnosis: "The last column's name ends in a carriage return, so `row.amount` is missing.",
    misstep: {
      edit: ['text.split("\\n")', "text.split(/\\r?\\n/)"],
      lesson:
        "Still failing, though the two objects look alike. The first key starts with an invisible byte order mark.",
    },
    fix: [["text.split(", 'text.replace(/^\\uFEFF/, "").split(']],
    conclusion:
      "Saving changed two things, both invisible:\n\n1. **Line endings** became CRLF, which renamed the `amount` column. That was the crash.\n2. A **byte order mark** went in front of `reference`. That one would have failed silently.\n\nBoth are handled in `parseCsv`.",
  },
  {
    title: "Negative amounts print correctly",
    request: "`list` shows a 3.20 coffee as -4.20. That can't be right.",
    thought: "Off by exactly one whole unit, only for negatives: floor rounds away from zero there.",
    module: "money",
    subject: "formatAmount",
    check: 'assert.equal(formatAmount(-320), "-3.20");\nassert.equal(formatAmount(-45), "-0.45");',
    diagnosis: "`Math.floor(-3.2)` is `-4`. It should cut towards zero.",
    misstep: {
      edit: ["Math.floor(cents / 100)", "Math.trunc(cents / 100)"],
      lesson: "Now -0.45 loses its sign, since negative zero prints as `0`. The sign has to be handled on its own.",
    },
    fix: [["Math.trunc(cents / 100)", '(cents < 0 ? "-" : "") + Math.floor(Math.abs(cents) / 100)']],
    conclusion:
      "Fixed. Only the display was wrong: the stored cents were right, and the report prints positive totals, so no budget figure changes.",
  },
  {
    title: "Categories ignore case",
    request: "Why is so much in Other? The grocer and the noodle place should both be recognised.",
    thought:
      "The rules are upper case. I should look at how those two shops are spelled in the data before assuming anything.",
    module: "categories",
    subject: "categorise",
    check:
      'assert.equal(categorise("Green Grocer"), "Groceries");\nassert.equal(categorise("Noodle Bar"), "Eating out");',
    diagnosis: "Those two card terminals send mixed case, and the rules are compared exactly.",
    fix: [["const text = description;", "const text = description.toUpperCase();"]],
    readsData: true,
    conclusion:
      "Both are recognised now. What remains in **Other** is the hardware store, which has no rule.\n\n> I also noticed `CURRENT ACCOUNT FEE` filed under Housing. I left it alone, as it is a separate fault.",
  },
  {
    title: "Rules match whole words",
    request: "Good catch. Fix that fee too.",
    thought: "CURRENT contains RENT. Substring matching will keep doing this: TRAIL would be RAIL, and so on.",
    module: "categories",
    subject: "categorise",
    check:
      'assert.equal(categorise("CURRENT ACCOUNT FEE"), "Other");\nassert.equal(categorise("TRAIL SHOES"), "Other");\nassert.equal(categorise("WATER BOARD Q3"), "Housing");',
    diagnosis: "cur**RENT** matches the rent rule. I'll compare words, not substrings.",
    misstep: {
      edit: ["text.includes(word)", 'text.split(" ").includes(word)'],
      lesson: "That breaks the one rule with two words in it, `WATER BOARD`. Word boundaries cover both cases.",
    },
    fix: [['text.split(" ").includes(word)', 'new RegExp("\\\\b" + word + "\\\\b").test(text)']],
    conclusion:
      "Rules now match on word boundaries, so the fee moves to Other and Housing drops by 4.00 a month. A rule no longer matches a longer form of its word: `MARKET` will not catch `SUPERMARKET`, which would need its own entry.",
  },
  {
    title: "Month keys sort as text",
    request: "When I pipe the report through `sort`, October lands before June.",
    thought: "2026-10 sorts before 2026-6 because the month isn't padded.",
    module: "dates",
    subject: "monthOf, parseDate",
    check: 'assert.equal(monthOf(parseDate("2026-06-30")), "2026-06");',
    diagnosis: "The month has no leading zero. The ISO form already has the right shape.",
    fix: [[`\`\${date.getUTCFullYear()}-\${date.getUTCMonth() + 1}\``, "date.toISOString().slice(0, 7)"]],
    conclusion: "Months are now `2026-06` to `2026-11`, which sort the same as text and as dates.",
  },
  {
    title: "Impossible dates are refused",
    request: "I mistyped a date as 2026-06-31 and it quietly turned up in July. I'd rather get an error.",
    thought:
      "Date.UTC rolls over. Checking that the date survives a round trip catches every such case, leap years included.",
    module: "dates",
    subject: "parseDate",
    check:
      'assert.throws(() => parseDate("2026-06-31"), /2026-06-31/);\nassert.throws(() => parseDate("2026-02-29"));\nassert.ok(parseDate("2028-02-29"));',
    diagnosis:
      "`Date.UTC` carries extra days into the next month. I'll check that the month and day come back unchanged.",
    fix: [
      [
        "  return date;",
        '  if (date.getUTCMonth() !== month - 1 || date.getUTCDate() !== day) {\n    throw new Error("Not a date: " + text);\n  }\n  return date;',
      ],
    ],
    readsData: true,
    conclusion: `An impossible date now stops the run and names itself:\n\n${fenced("text", "Error: Not a date: 2026-06-31")}\n\nEvery date in your statement passes.`,
  },
  {
    title: "Overlapping statements count once",
    request:
      "If I join two exports that overlap by a week, that week is counted twice. But two identical coffees on one day are real, so don't merge those.",
    thought: "Date, shop and amount can't identify a transaction then. The reference column can.",
    module: "report",
    subject: "readStatement",
    check:
      'const row = (reference) => reference + ",2026-06-03,CAFE,-3.20\\n";\nconst text = "reference,date,description,amount\\n" + row("A") + row("B") + row("A");\nassert.deepEqual(readStatement(text).map((entry) => entry.reference), ["A", "B"]);',
    diagnosis: "Each row has the bank's own reference, so I'll keep one row for each.",
    fix: [
      [
        "const rows = parseCsv(text);",
        "const rows = [...new Map(parseCsv(text).map((row) => [row.reference, row])).values()];",
      ],
    ],
    readsData: true,
    conclusion:
      "Rows are now unique by **reference**:\n\n- the same transaction in two exports counts once;\n- two identical coffees have different references, and both count.\n\nDrop the second file's header line when you join them.",
  },
  {
    title: "Refunds reduce their category",
    request: "I returned some books and Leisure didn't go down.",
    thought: "summarise keeps only negative amounts, which is meant to leave out salary but also leaves out refunds.",
    module: "report",
    subject: "summarise",
    check:
      'const date = new Date("2026-06-03");\nconst entries = [["Leisure", -2000], ["Leisure", 800], ["Income", 310000]];\nconst [june] = summarise(entries.map(([category, cents]) => ({ date, category, cents })));\nassert.equal(june.total, 1200);',
    diagnosis: 'The filter uses the sign to mean "not income". It should use the category.',
    fix: [["entry.cents < 0", 'entry.category !== "Income"']],
    conclusion:
      "A refund now comes off its category, in the month that it arrives. One thing to watch: income with no matching rule lands in Other and looks like a refund, so add a rule for any new source.",
  },
  {
    title: "Categories are listed largest first",
    request: "The categories come out in a different order each month. Biggest first, please.",
    thought: "They are in order of first appearance. Sort by amount, then by name so ties are stable.",
    module: "report",
    subject: "summarise",
    check:
      'const date = new Date("2026-06-03");\nconst entries = [["Leisure", -500], ["Housing", -95000], ["Groceries", -500]];\nconst [june] = summarise(entries.map(([category, cents]) => ({ date, category, cents })));\nassert.deepEqual(june.categories.map(({ name }) => name), ["Housing", "Groceries", "Leisure"]);',
    diagnosis: "They follow whichever shop came first that month. Sorting them in `summarise` fixes the chart as well.",
    fix: [
      [
        "    return { month,",
        "    categories.sort((a, b) => b.cents - a.cents || a.name.localeCompare(b.name));\n    return { month,",
      ],
    ],
    readsData: true,
    conclusion: "Each month now opens with its largest category, and ties go alphabetically.",
  },
];
