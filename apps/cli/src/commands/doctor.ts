import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "@plimsoll/core/config/schema";
import { type Corpus, scoreCase } from "@plimsoll/core/quality/corpus";
import { figuresOf, rateText } from "@plimsoll/core/quality/metrics";
import { sumOfTallies } from "@plimsoll/core/quality/tally";
import { counted, whole } from "@plimsoll/core/usage/figures";
import { withIndex } from "@plimsoll/engine/index/shared-index";
import { table } from "@plimsoll/engine/text/printable";
import { commandLibrary } from "../command-library.ts";
import { installation } from "../installation.ts";
import { printResult } from "../terminal.ts";
import { settingsHere } from "./config.ts";
import { checkRegistration } from "./install.ts";
import { listSessions } from "./sessions.ts";

export interface Finding {
  status: "ok" | "warning" | "failed";
  /** What was found and, unless all is well, what to do about it. */
  detail: string;
}

function checkInstallation(): Finding {
  const missing = [installation.workerFile, join(installation.rendererDir, "index.html")].find(
    (file) => !existsSync(file),
  );
  if (missing) return { status: "warning", detail: `${missing} is missing. Run \`npm run build\`.` };
  return { status: "ok", detail: `Built, and running on Node ${process.versions.node}.` };
}

/** A file of DS4's may have turned these off, and nothing else would say that secrets are being sent. */
function switchedOff({ enabled, privacy }: Settings): string[] {
  if (!enabled) return ["The extension is off (enabled), so nothing is planned and secrets are sent."];
  if (!privacy.enabled) return ["Privacy is off (privacy.enabled), so secrets are sent."];
  return privacy.redactSecrets ? [] : ["Redaction is off (privacy.redactSecrets), so secrets are sent."];
}

function checkSettings(): Finding {
  const { settings, files, notices, origins } = settingsHere().current();
  const off = switchedOff(settings);
  if (notices.length > 0) {
    const isHeldStrict = origins.some(({ source }) => source === "strictest");
    return { status: isHeldStrict ? "failed" : "warning", detail: [...off, ...notices].join(" ") };
  }
  const read = files.filter(({ content }) => content.kind !== "absent").map(({ path }) => path);
  const applies = read.length > 0 ? `All of ${read.join(" and ")} applies.` : "The defaults apply.";
  return { status: "ok", detail: [applies, ...off].join(" ") };
}

function checkIndex(): Finding {
  const { database } = commandLibrary();
  const [fault] = withIndex(database, (index) => index.faults());
  if (fault) return { status: "failed", detail: `${database} is damaged (${fault}). Run \`plimsoll rebuild\`.` };
  const { size, mode } = statSync(database);
  if (process.platform !== "win32" && mode & 0o077) {
    return { status: "warning", detail: `Other users may be able to read ${database}. Run \`plimsoll rebuild\`.` };
  }
  return { status: "ok", detail: `${database} is sound (${(size / 1e6).toFixed(1)} MB).` };
}

async function checkSessions(): Promise<Finding> {
  const library = commandLibrary();
  const rows = await listSessions(library);
  const folders = library.status.sources.filter((folder) => existsSync(folder));
  for (const folder of folders) accessSync(folder, constants.R_OK);
  const found = `${counted(rows.length, "session")} in ${(rows.length > 0 ? folders : library.status.sources).join(", ")}`;
  const damaged = rows.filter(({ problems }) => problems.length > 0).length;
  if (damaged > 0)
    return { status: "warning", detail: `${found}; ${damaged} damaged. \`plimsoll sessions\` says where.` };
  return { status: "ok", detail: `${found}.` };
}

function checkPlanner(): Finding {
  const corpus: Corpus = JSON.parse(readFileSync(installation.corpusFile, "utf8"));
  const { calls, tokens, rates } = figuresOf(sumOfTallies(corpus.cases.map((each) => scoreCase(corpus, each))));
  const { request, exchanges, overflows, evidence } = rates;
  const ran = `${corpus.version}: ${counted(calls, "call")}, ${whole(tokens)} tokens, evidence recall ${rateText(evidence)}`;
  if (request.value === 1 && exchanges.value === 1 && overflows.value === 0) return { status: "ok", detail: `${ran}.` };
  return { status: "failed", detail: `${ran}, but some requests were not valid. Install Plimsoll again.` };
}

/** In the order shown. A check that throws has failed, and the others still run. */
const checks: Record<string, () => Finding | Promise<Finding>> = {
  installation: checkInstallation,
  extension: checkRegistration,
  settings: checkSettings,
  planner: checkPlanner,
  index: checkIndex,
  sessions: checkSessions,
};

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const results: ({ name: string } & Finding)[] = [];
  for (const [name, check] of Object.entries(checks)) {
    try {
      results.push({ name, ...(await check()) });
    } catch (error) {
      results.push({ name, status: "failed", detail: (error as Error).message });
    }
  }
  printResult(results, json, (rows) =>
    table(rows, [
      { heading: "CHECK", cell: ({ name }) => name },
      { heading: "STATUS", cell: ({ status }) => status },
      { heading: "DETAIL", cell: ({ detail }) => detail },
    ]),
  );
  const failed = results.filter(({ status }) => status === "failed");
  if (failed.length > 0) throw new Error(`Failed: ${failed.map(({ name }) => name).join(", ")}.`);
}
