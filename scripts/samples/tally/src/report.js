import { categorise } from "./categories.js";
import { parseCsv } from "./csv.js";
import { monthOf, parseDate } from "./dates.js";
import { formatAmount, parseAmount, sum } from "./money.js";

export function readStatement(text) {
  const rows = parseCsv(text);
  return rows.map((row) => ({
    reference: row.reference,
    date: parseDate(row.date),
    description: row.description,
    cents: parseAmount(row.amount),
    category: categorise(row.description),
  }));
}

/** Spending for each month, by category. Totals are positive. */
export function summarise(transactions) {
  const spending = transactions.filter((entry) => entry.cents < 0);
  const months = Map.groupBy(spending, (entry) => monthOf(entry.date));
  return [...months].map(([month, entries]) => {
    const groups = Map.groupBy(entries, (entry) => entry.category);
    const categories = [...groups].map(([name, group]) => ({ name, cents: -sum(group.map((entry) => entry.cents)) }));
    return { month, categories, total: sum(categories.map((category) => category.cents)) };
  });
}

export function renderReport(months) {
  const line = (label, cents) => `${label.padEnd(16)}${formatAmount(cents).padStart(10)}`;
  const blocks = months.map(({ month, categories, total }) =>
    [line(month, total), ...categories.map(({ name, cents }) => line(`  ${name}`, cents))].join("\n"),
  );
  return blocks.join("\n\n");
}
