import { extname, resolve } from "node:path";
import { whole } from "@plimsoll/core/usage/figures";
import { writeWhole } from "@plimsoll/engine/storage/whole-file";
import { printable } from "@plimsoll/engine/text/printable";
import type { QualityView } from "@plimsoll/inspector/api/quality-views";
import { type Shelf, sessionKey } from "@plimsoll/inspector/library/listed-session";
import { qualityView } from "@plimsoll/inspector/quality/quality-view";
import { checkDestination } from "@plimsoll/inspector/report/destination";
import { REPORT_FORMATS, type ReportFormat } from "@plimsoll/inspector/report/formats";
import { reportFile } from "@plimsoll/inspector/report/report-file";
import { newJob, progressOf } from "@plimsoll/inspector/workers/jobs";
import { agentDir } from "@plimsoll/pi/locations";
import { addSession, commandLibrary, withListing } from "../command-library.ts";
import { installation } from "../installation.ts";
import { printResult, showProgress } from "../terminal.ts";

const PROGRESS_MS = 200;
const OTHER_EXTENSIONS: Record<string, ReportFormat> = { ".htm": "html", ".markdown": "md" };

interface ReportFlags {
  format?: ReportFormat;
  out?: string;
  titles?: boolean;
  json?: boolean;
}

function formatOf({ format, out, json }: ReportFlags): ReportFormat {
  if (out === undefined) {
    if (json && format && format !== "json") throw new Error(`With --json, a report as ${format} needs --out FILE.`);
    return format ?? (json ? "json" : "md");
  }
  const extension = extname(out).toLowerCase();
  const found = format ?? OTHER_EXTENSIONS[extension] ?? REPORT_FORMATS.find((each) => `.${each}` === extension);
  if (!found) throw new Error(`The name "${out}" does not say which format. Add --format ${REPORT_FORMATS.join("|")}.`);
  return found;
}

async function score(names: string[]): Promise<QualityView> {
  const library = commandLibrary();
  const paths: string[] = [];
  for (const name of names) paths.push(await addSession(library, name));
  const keys = paths.length > 0 ? paths.map(sessionKey) : undefined;
  return withListing(library, () => scoreWithProgress(library.shelf, keys), paths.length === 1 ? paths[0] : undefined);
}

async function scoreWithProgress(shelf: Shelf, keys: string[] | undefined): Promise<QualityView> {
  const job = newJob();
  const watching = setInterval(() => {
    const { done, total } = progressOf(job);
    if (total > 0) showProgress(`Scoring calls: ${whole(done)} of ${whole(total)}`);
  }, PROGRESS_MS);
  const archive = { shelf, agentDir: agentDir(), workerFile: installation.workerFile, job };
  // Nothing can cancel the job, so there is always a view.
  return (await qualityView(archive, { keys }).finally(() => clearInterval(watching))) as QualityView;
}

export async function report(names: string[], flags: ReportFlags): Promise<void> {
  const { out, json, titles = false } = flags;
  // Before the scoring, which may take minutes.
  if (out !== undefined) checkDestination(out);
  const format = formatOf(flags);
  const view = await score(names);
  for (const { title, message } of view.failures) console.error(printable(`plimsoll: left out "${title}": ${message}`));
  if (view.sessions.length === 0) throw new Error("There is no session to report on. See `plimsoll sessions`.");
  // A session that was asked for by name is missed; one bad file among all of them is only noted.
  if (names.length > 0 && view.failures.length > 0) process.exitCode = 1;

  const { text } = reportFile(view, { format, titles });
  if (out === undefined) return void process.stdout.write(text);
  writeWhole(out, text);
  const result = { path: resolve(out), format, sessions: view.sessions.length, headline: view.headline };
  printResult(result, json, ({ path, headline }) => `${headline}\nWrote ${printable(path)}.`);
}
