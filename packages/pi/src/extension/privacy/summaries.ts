import type {
  ExtensionAPI,
  ExtensionContext,
  SessionBeforeCompactEvent,
  SessionBeforeTreeEvent,
  SessionBeforeTreeResult,
  SessionEntry,
} from "@earendil-works/pi-coding-agent";
import { PRIVACY_LEVELS } from "@plimsoll/core/config/schema";
import { toolCallsOf } from "@plimsoll/core/history/message";
import { isOpen, type Policy, whyClosed } from "@plimsoll/core/privacy/destination";
import type { FilteredHistory } from "@plimsoll/core/privacy/filtered-history";
import { highest, type Level } from "@plimsoll/core/privacy/levels";
import type { PrivacyNote } from "@plimsoll/core/privacy/provenance";
import { asFields } from "../../session/fields.ts";
import { noteMessage } from "../../session/messages.ts";
import { PRIVACY_NOTE } from "../../session/privacy-notes.ts";
import type { PiMessage } from "../pi-types.ts";
import { causeOf, type PrivacyGate } from "./gate.ts";
import type { Clean } from "./list-filter.ts";
import { refuse } from "./refusal.ts";

type SummaryEntry = Extract<SessionEntry, { type: "compaction" | "branch_summary" }>;

/**
 * Pi's own summariser passes through no request hook. It reads what the event before it leaves in `preparation`, so
 * that is filtered in place. A fault cancels the summary.
 */
export class SummaryGuard {
  readonly #gate: PrivacyGate;
  readonly #pi: ExtensionAPI;
  /** What the summary under way is being written from. */
  #source: { allowed: readonly Level[]; held: Level; highest: Level } | undefined;

  constructor(gate: PrivacyGate, pi: ExtensionAPI) {
    [this.#gate, this.#pi] = [gate, pi];
  }

  beforeCompaction(
    { preparation, branchEntries, customInstructions = "" }: SessionBeforeCompactEvent,
    context: ExtensionContext,
  ): Promise<{ cancel?: boolean } | undefined> {
    return this.#guard(context, customInstructions, (view) => {
      // Pi gives no way to change these.
      if (view.text(customInstructions) !== customInstructions) {
        throw new Error("its instructions hold a secret or restricted text");
      }
      const { clean } = this.#gate.pass(view);
      const previous = branchEntries.findLast(({ type }) => type === "compaction");
      preparation.messagesToSummarize = clean(preparation.messagesToSummarize);
      preparation.turnPrefixMessages = clean(preparation.turnPrefixMessages);
      preparation.previousSummary &&= view.text(preparation.previousSummary, previous?.id ?? "");
      if (view.receipt) keepKnownFiles(preparation.fileOps, view);
      return undefined;
    });
  }

  async beforeTree(
    { preparation }: SessionBeforeTreeEvent,
    context: ExtensionContext,
  ): Promise<SessionBeforeTreeResult | undefined> {
    if (!preparation.userWantsSummary) return undefined;
    return this.#guard(context, preparation.customInstructions ?? "", (view) => {
      const { entriesToSummarize: entries, customInstructions } = preparation;
      const { clean } = this.#gate.pass(view);
      // Pi keeps its own reference to this array.
      for (const [index, entry] of entries.entries()) entries[index] = filteredEntry(entry, view, clean);
      const filtered = customInstructions && view.text(customInstructions);
      return filtered === customInstructions ? undefined : { customInstructions: filtered };
    });
  }

  /** A summary with no note counts as written from everything, so a note is needed only where there is a restriction. */
  afterSummary(entry: SummaryEntry | undefined): void {
    const source = this.#source;
    this.#source = undefined;
    if (!entry || !source || source.highest === "normal") return;
    // Another extension reads the session itself, unfiltered. The user may also have switched models meanwhile.
    const isFiltered = !entry.fromHook || asFields(entry.details).plimsoll !== undefined;
    const now = this.#gate.view(this.#gate.clearance().policy);
    const allowed = PRIVACY_LEVELS.filter(
      (level) => !isFiltered || source.allowed.includes(level) || now.policy.allowed.includes(level),
    );
    const held = highest([source.held, allowed.includes(source.highest) ? source.highest : undefined]);
    this.#pi.appendEntry<PrivacyNote>(PRIVACY_NOTE, { kind: "summary", id: entry.id, allowed, held });
  }

  async #guard<Result>(
    context: ExtensionContext,
    instructions: string,
    filter: (view: FilteredHistory) => Result,
  ): Promise<Result | { cancel: true } | undefined> {
    this.#source = undefined;
    let policy: Policy | undefined;
    try {
      if (!this.#gate.isOn) return undefined;
      // Pi has already picked the model, so a switch during the wait must not count.
      const { model } = context;
      await this.#gate.locate(model);
      policy = this.#gate.clearance(model).policy;
      const closed = whyClosed(policy);
      if (closed) throw new Error(closed);
      const view = this.#gate.view(policy);
      const { held } = view.message(noteMessage("extension", instructions, "", 0), "normal");
      this.#source = {
        allowed: policy.allowed,
        held: highest([view.level, held]),
        highest: highest([view.highest, held]),
      };
      return isOpen(policy) ? undefined : filter(view);
    } catch (error) {
      if (policy && isOpen(policy)) return undefined;
      refuse(context, `No summary was made, for privacy: ${causeOf(error)}`, false);
      return { cancel: true };
    }
  }
}

function filteredEntry(entry: SessionEntry, view: FilteredHistory, clean: Clean): SessionEntry {
  const { id, parentId, timestamp } = entry;
  const cleaned = (message: PiMessage): SessionEntry =>
    ({ type: "message", id, parentId, timestamp, message: clean([message])[0] }) as SessionEntry;
  if (entry.type === "message") return cleaned(entry.message);
  if (entry.type === "custom_message") {
    const { customType, content, display } = entry;
    return cleaned({ role: "custom", customType, content, display, timestamp: Date.parse(timestamp) });
  }
  if (entry.type !== "compaction" && entry.type !== "branch_summary") return entry;
  const summary = view.text(entry.summary, id);
  return summary === entry.summary ? entry : { ...entry, summary, details: undefined };
}

/** Pi ends a summary with the files that calls named, the withheld calls' too. */
function keepKnownFiles(files: SessionBeforeCompactEvent["preparation"]["fileOps"], view: FilteredHistory): void {
  const known = new Set(view.messages.flatMap(toolCallsOf).map((call) => call.arguments.path));
  for (const paths of [files.read, files.written, files.edited]) {
    for (const path of paths) if (!known.has(path)) paths.delete(path);
  }
}
