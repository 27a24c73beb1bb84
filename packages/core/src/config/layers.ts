/** Lays the user's file, and then the project's, over the defaults. */

import { type Assignment, overlay, unknownKey } from "./assignment.ts";
import { type Mistake, type ReadDocument, readDocument } from "./document.ts";
import { DEFAULT_SETTINGS, type Settings } from "./schema.ts";
import { type KeyPath, keyOf } from "./shape.ts";
import { noLooserThan, projectRight, strictestFor } from "./strictness.ts";
import { quoted } from "./wording.ts";

export type Scope = "global" | "project";

export interface SettingsFile {
  scope: Scope;
  path: string;
  /** Whether this is DS4's file, which is read while there is none of ours. */
  fromDs4: boolean;
  content: { kind: "absent" } | { kind: "text"; text: string } | { kind: "unreadable"; cause: string };
}

/** A value that is not the default. `strictest` stands in for one that could not be read. */
export interface Origin extends Assignment {
  source: Scope | "strictest";
}

export interface ResolvedSettings {
  settings: Settings;
  /** One sentence or two for each thing in the files that does not apply as written. */
  notices: string[];
  /** In the order applied, so the last for a key holds. A `strictest` one means that a file needs mending. */
  origins: Origin[];
  files: SettingsFile[];
}

/** Keys that mean something else in DS4. Its files stay its own, and its embedder, unlike ours, downloads nothing. */
const DS4_OWN_KEYS = [
  "storage.databasePath",
  "ranking.modelPath",
  "retrieval.semantic",
  "retrieval.embedding.provider",
  "retrieval.embedding.model",
];

const MAX_NOTICES_A_FILE = 20;

export function resolveSettings(files: SettingsFile[]): ResolvedSettings {
  const resolved: ResolvedSettings = { settings: DEFAULT_SETTINGS, notices: [], origins: [], files };
  for (const file of files) {
    const { settings, origins, notices } = applyFile(resolved.settings, file);
    const more = notices.length - MAX_NOTICES_A_FILE;
    resolved.settings = settings;
    resolved.origins = resolved.origins.concat(origins);
    resolved.notices.push(...notices.slice(0, MAX_NOTICES_A_FILE));
    if (more > 0) resolved.notices.push(`${file.path}: ${more} more keys do not apply as written.`);
  }
  // A project's keys are quoted in these, and must not steer a terminal.
  return { ...resolved, notices: resolved.notices.map((notice) => notice.replace(/\p{Cc}/gu, " ")) };
}

type Layer = Omit<ResolvedSettings, "files">;

function applyFile(base: Settings, file: SettingsFile): Layer {
  const { content } = file;
  if (content.kind === "absent") return { settings: base, origins: [], notices: [] };
  // A write that failed, or is under way, leaves this; the defaults may be weaker than what the file held.
  if (content.kind === "text" && content.text.trim() === "") {
    return locked(base, `${file.path} is empty. For the defaults, write {} in it or delete it.`);
  }
  const document = content.kind === "text" ? readDocument(content.text) : content;
  if (document.kind !== "read") return locked(base, `${file.path} cannot be read: ${document.cause}.`);

  const remarks: { line: number; text: string }[] = [];
  const origins: Origin[] = [];
  const foreign = new Set(file.fromDs4 ? ds4OnlyKeys(document) : []);
  for (const written of document.values.filter(({ path }) => !foreign.has(path))) {
    const { origin, refusal } = admit(base, file.scope, written);
    if (origin) origins.push(origin);
    if (refusal) remarks.push({ line: written.line, text: refusal });
  }
  for (const mistake of document.mistakes.filter(({ path }) => !foreign.has(path))) {
    const standIns = standInsFor(mistake).map(
      (each): Origin => ({
        path: each.path,
        value: file.scope === "project" ? noLooserThan(base, each) : each.value,
        source: "strictest",
      }),
    );
    origins.push(...standIns);
    remarks.push({ line: mistake.line, text: `${describe(mistake)} ${consequence(mistake, standIns)}` });
  }

  const notices = remarks.sort((a, b) => a.line - b.line).map(({ line, text }) => `${file.path}:${line}: ${text}`);
  if (foreign.size > 0) notices.push(`${file.path}: these have no effect here: ${[...foreign].map(keyOf).join(", ")}.`);
  return combine(base, origins, notices, file);
}

/** The keys of DS4's file that mean nothing here. A slip under privacy is not one: it still fails closed. */
export function ds4OnlyKeys({ values, mistakes }: ReadDocument): KeyPath[] {
  const unknown = mistakes.filter((mistake) => mistake.kind === "unknown" && standInsFor(mistake).length === 0);
  const own = values.filter(({ path }) => DS4_OWN_KEYS.includes(keyOf(path)));
  return [...unknown, ...own].map(({ path }) => path);
}

/** What a file's value comes to, given what a file of its scope may do. */
export function admit(base: Settings, scope: Scope, asked: Assignment): { origin?: Origin; refusal?: string } {
  const { path } = asked;
  const right = scope === "global" ? "any" : projectRight(path);
  if (right === "none") {
    return { refusal: `${keyOf(path)} has no effect in a project, which may set only budgets and stricter privacy.` };
  }
  const value = right === "any" ? asked.value : noLooserThan(base, asked);
  const origin: Origin = { path, value, source: scope };
  if (JSON.stringify(value) === JSON.stringify(asked.value)) return { origin };
  const refusal = `${keyOf(path)} cannot be looser than ${quoted(value)} in a project, which may only make privacy stricter.`;
  return Array.isArray(value) ? { origin, refusal } : { refusal };
}

/** Applies the values, less any section whose keys are each valid but do not go together. */
function combine(base: Settings, origins: Origin[], notices: string[], file: SettingsFile): Layer {
  const result = overlay(base, origins);
  if (result.success) return { settings: result.data, origins, notices };
  const [issue] = result.error.issues;
  const section = String(issue?.path[0]);
  const fault = `${file.path}: ${issue?.path.join(".")}: ${issue?.message}.`;
  const rest = origins.filter(({ path }) => path[0] !== section);
  if (rest.length === origins.length || strictestFor([section]).length > 0) return locked(base, fault);
  return combine(base, rest, [...notices, `${fault} All of ${section} is ignored.`], file);
}

function locked(base: Settings, cause: string): Layer {
  const origins = strictestFor([]).map((each): Origin => ({ ...each, source: "strictest" }));
  const notice = `${cause} Until it is fixed, none of it applies and privacy is at its strictest.`;
  const strictest = Object.fromEntries(origins.map(({ path, value }) => [path[1], value]));
  return { settings: { ...base, privacy: { ...base.privacy, ...strictest } }, origins, notices: [notice] };
}

function standInsFor(mistake: Mistake): Assignment[] {
  if (mistake.kind !== "unknown") return strictestFor(mistake.path, mistake.value);
  const ofMeant = mistake.meant.flatMap((path) => strictestFor(path));
  return ofMeant.length > 0 ? ofMeant : strictestFor(mistake.path);
}

function describe(mistake: Mistake): string {
  switch (mistake.kind) {
    case "invalid":
      return `${mistake.fault}.`;
    case "repeated":
      return `${keyOf(mistake.path)} is set twice.`;
    case "unknown": {
      const [meant] = mistake.meant;
      const isDotted = meant && keyOf(meant) === keyOf(mistake.path);
      if (isDotted) return `${quoted(keyOf(mistake.path))} must be written as one object inside another, without dots.`;
      return unknownKey(mistake.path, meant);
    }
  }
}

function consequence(mistake: Mistake, standIns: Assignment[]): string {
  const [first] = standIns;
  if (!first) return mistake.kind === "repeated" ? "This one applies." : "It is ignored.";
  const effect = standIns.length > 1 ? "privacy is at its strictest" : `${keyOf(first.path)} is ${quoted(first.value)}`;
  return `Until it is fixed, ${effect}.`;
}
