// Writes resources/samples/ by running real Pi, with its real tools, against the tests' scripted provider.
import { writeFiles } from "../test/support/pi-home.ts";
import { fromRoot } from "./bootstrap/project.js";
import { IMPORT_TASKS } from "./samples/import-tasks.ts";
import { CHART_TASK, EMPTY_REPORT_TASK, EXPORT_TASKS } from "./samples/later-tasks.ts";
import { Recording } from "./samples/recording.ts";
import { bash, DATA, read } from "./samples/task.ts";

const LONG = "synthetic-long.jsonl";
const DRAW = { calls: [bash(`node src/cli.js chart ${DATA}`)] };

async function lookAround(recording: Recording): Promise<void> {
  await recording.say(
    "Have a look around this project and tell me how it fits together.",
    { text: "I'll start with the layout.", calls: [bash("git ls-files | xargs wc -l"), read("README.md")] },
    { calls: ["cli", "report", "csv", "money", "dates", "categories"].map((name) => read(`src/${name}.js`)) },
    "**tally** is a short pipeline from a bank's CSV to a monthly budget.\n\n| Module | Job |\n|---|---|\n| `csv.js` | Text to rows |\n| `money.js`, `dates.js` | Fields to cents and dates |\n| `categories.js` | A description to a category, by keyword |\n| `report.js` | Totals by month and category |\n| `chart.js` | The same, as a PNG |\n\nThere are no tests yet, and the parsing trusts its input a good deal. That is where I would expect trouble.",
  );
}

/** A question that is asked, answered and then left behind on a branch of its own. */
async function considerDatabase(recording: Recording): Promise<void> {
  const before = await recording.leaf();
  await recording.say(
    "Should we move all this into SQLite before going further? Don't change anything yet.",
    { thinking: "That depends on size and speed, so measure both.", calls: [bash(`wc ${DATA}`), read(DATA)] },
    { calls: [bash(`time node src/cli.js report ${DATA} > /dev/null`)] },
    "I wouldn't. Six months is about 750 rows, and the report takes a fraction of a second, nearly all of it Node starting. A database would add a schema and an import step, and the CSV would still have to be parsed correctly first.",
  );
  await recording.pi.goTo(before);
}

async function longSessionAndFork(recording: Recording): Promise<Record<string, string>> {
  const { pi } = recording;
  await pi.send({ type: "set_session_name", name: "Make statement import reliable (synthetic)" });
  await lookAround(recording);
  for (const [index, task] of IMPORT_TASKS.entries()) {
    if (index === 4) await recording.idle(48);
    if (index === 6) await considerDatabase(recording);
    if (index === 9) await recording.idle(22);
    await recording.work(task, ...(index === 7 ? [{ error: "Overloaded", status: 529 }] : []));
  }
  await pi.compact();

  await recording.idle(19 * 60);
  await recording.say(
    "Draw the chart and look at it. Does it seem right to you?",
    DRAW,
    { calls: [read("chart.png"), read("src/chart.js")] },
    "The stacking is right, with Housing at the base of each bar. But the scale is taken from June alone, so dearer months run into the top margin. Shall I fix that?",
  );
  await recording.work(CHART_TASK);
  await recording.say("Show me.", DRAW, { calls: [read("chart.png")] }, "All six bars are inside the margins now.");
  for (const [index, task] of EXPORT_TASKS.entries()) {
    if (index === 2) await pi.setModel("openai/gpt-5.4");
    await recording.work(task);
  }
  const times = new Map<string, number>();
  const long = await recording.transcript("2026-12-14T09:10:00Z", times);

  const { messages } = await pi.send({ type: "get_fork_messages" });
  await pi.send({ type: "fork", entryId: messages[3]?.entryId ?? "" });
  await pi.send({ type: "set_session_name", name: "Try a faster model on the report (synthetic)" });
  await pi.setModel("anthropic/claude-haiku-4-5");
  await recording.work(EMPTY_REPORT_TASK);
  const fork = await recording.transcript("2026-12-16T14:30:00Z", times);
  return { [LONG]: long, "synthetic-fork.jsonl": fork.replace(/[^/"]+\.jsonl/, LONG) };
}

async function shortSession(recording: Recording): Promise<Record<string, string>> {
  await recording.pi.send({ type: "set_session_name", name: "What do I spend on trains? (synthetic)" });
  await recording.say(
    "How would I see just my train tickets, month by month?",
    { calls: [read("src/cli.js"), bash(`head -n 5 ${DATA}`)] },
    { calls: [bash(`grep -E '^reference|COAST RAIL' ${DATA} > rail.csv && node src/cli.js report rail.csv`)] },
    `There is no filter option, but the statement is plain text, so keep the header and the rows that you want:\n\n\`\`\`sh\ngrep -E '^reference|COAST RAIL' ${DATA} > rail.csv\nnode src/cli.js report rail.csv\n\`\`\`\n\nI ran that above, and left \`rail.csv\` in the project.`,
  );
  return { "synthetic-short.jsonl": await recording.transcript("2026-12-11T18:05:00Z") };
}

for (const [model, story] of [
  ["anthropic/claude-opus-4-5", longSessionAndFork],
  ["openai/gpt-5.4", shortSession],
] as const) {
  const recording = await Recording.start(model);
  try {
    writeFiles(fromRoot("resources/samples"), await story(recording));
  } finally {
    await recording.pi.close();
  }
}
