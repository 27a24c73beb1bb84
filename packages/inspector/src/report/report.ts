/** What a report holds. Every format is written from this alone, so it is the one place that decides what is shared. */

import type { Figures, Metric } from "@plimsoll/core/quality/metrics";
import { printable } from "@plimsoll/engine/text/printable";
import type { QualityGroup, QualityView, Side } from "../api/quality-views.ts";

export interface ReportSide {
  label: string;
  basis: "recorded" | "simulated";
}

/** Each array of `figures` follows the order of the report's `sides`. */
export interface ReportGroup {
  name: string;
  sessions: number;
  figures: Figures[];
}

export interface ReportSession extends ReportGroup {
  id: string | null;
  title?: string;
  /** Null if it made no call of its own. */
  project: string | null;
  copiedCalls: number;
  unscoredCalls: number;
}

export interface Report {
  format: "plimsoll-report-v1";
  headline: string;
  hasTitles: boolean;
  sides: ReportSide[];
  metrics: readonly Metric[];
  totals: Figures[];
  byWeek: ReportGroup[];
  byModel: ReportGroup[];
  byProject: ReportGroup[];
  bySession: ReportSession[];
  failedSessions: number;
  assumptions: string[];
}

/** Any other id was chosen by someone, and may name their work. */
const GENERATED_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const PLAIN_SETTING = /^[\w.*-]+=([\d.]+|true|false)$/;
/** `provider/id` or `provider/maker/id`. Anything else may be a path, or name a cloud account or project. */
const PLAIN_MODEL = /^\w[\w.-]*\/([\w@][\w.-]*\/)?[^/\\]+$/;
const MODEL_FILE = /\.(gguf|bin|safetensors)$/i;

export function reportOf(view: QualityView, { titles }: { titles: boolean }): Report {
  const projects = new Map(view.byProject.map(({ name }, index) => [name, `Project ${index + 1}`]));
  return {
    format: "plimsoll-report-v1",
    headline: view.headline,
    hasTitles: titles,
    sides: view.sides.map(({ side }) => sideOf(side)),
    metrics: view.metrics,
    totals: view.totals,
    byWeek: view.byWeek.map((week) => groupOf(week, week.name)),
    byModel: view.byModel.map((model) => groupOf(model, modelName(model.name))),
    byProject: view.byProject.map((project) => groupOf(project, projects.get(project.name) as string)),
    bySession: view.sessions.map(({ id, title, cwd, figures, copiedCalls, unscoredCalls }, index) => ({
      name: `Session ${index + 1}`,
      id: GENERATED_ID.test(id) ? id : null,
      ...(titles && { title: printable(title).trim() }),
      project: projects.get(cwd) ?? null,
      sessions: 1,
      copiedCalls,
      unscoredCalls,
      figures,
    })),
    failedSessions: view.failures.length,
    assumptions: view.assumptions,
  };
}

function groupOf({ sessionKeys, figures }: QualityGroup, name: string): ReportGroup {
  return { name, sessions: sessionKeys.length, figures };
}

function modelName(key: string): string {
  const name = printable(key).trim();
  if (PLAIN_MODEL.test(name) && !MODEL_FILE.test(name)) return name;
  const [provider = ""] = /^\w[\w.-]*\//.exec(name) ?? [];
  return provider + name.split(/[/\\]/).at(-1);
}

/** A setting's value may be a path or a private word, so only numbers and switches are spelt out. */
function sideOf(side: Side): ReportSide {
  if (side.kind === "recorded") return { label: "Recorded", basis: "recorded" };
  const details = [
    ...(side.model ? [modelName(side.model)] : []),
    ...(side.set ?? []).map((text) => (PLAIN_SETTING.test(text) ? text : "a setting not shown")),
    ...(side.cacheNeverExpires ? ["cache never expires"] : []),
  ];
  return { label: details.length > 0 ? `Plimsoll with ${details.join(", ")}` : "Plimsoll", basis: "simulated" };
}
