import { readFileSync, writeFileSync } from "node:fs";
import { drawChart } from "./chart.js";
import { formatAmount } from "./money.js";
import { readStatement, renderReport, summarise } from "./report.js";

const [command, file] = process.argv.slice(2);
const transactions = readStatement(readFileSync(file, "utf8"));

if (command === "report") {
  console.log(renderReport(summarise(transactions)));
} else if (command === "list") {
  for (const { date, description, category, cents } of transactions) {
    const day = date.toISOString().slice(0, 10);
    console.log(`${day}  ${description.padEnd(28)}${category.padEnd(12)}${formatAmount(cents).padStart(10)}`);
  }
} else if (command === "chart") {
  writeFileSync("chart.png", drawChart(summarise(transactions)));
  console.log("Wrote chart.png");
} else {
  console.error("Usage: tally report|list|chart FILE");
  process.exitCode = 2;
}
