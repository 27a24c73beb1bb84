/** The context that Pi builds for each call, worked out from outlines alone. */

import type { Message } from "@plimsoll/core/history/message";
import type { Entry } from "./entry.ts";
import { withReplacement } from "./messages.ts";
import type { Outline } from "./outline.ts";

/** One message of a request. */
export interface ContextPart<Node> {
  entry: Node;
  /** This is a compaction's prompt and tools. Its summary is the next part. */
  checkpoint: boolean;
  /** The `context_edit` whose content stands in for the entry's own. */
  edit: Node | null;
}

export interface CallContext<Node> {
  /** The assistant message that ended the call. */
  call: Node;
  /** In request order. The walk goes on to change this array, so copy it to keep it. */
  parts: readonly ContextPart<Node>[];
  /** How many leading parts are those of the previous call. Unless `rebuilt`, that is all of them. */
  unchanged: number;
  /** Why this is not simply the previous call's context with more after it. */
  rebuilt: "compaction" | "edit" | null;
}

/** Every call on a path from the root. A call costs only what changed since the one before. */
export function* callsOn<Node extends Outline>(path: readonly Node[]): Generator<CallContext<Node>> {
  const context = new Context<Node>();
  for (const node of path) {
    if (node.role === "assistant") yield { call: node, parts: context.parts, ...context.takeChange() };
    context.add(node);
  }
}

/** What a call made after the path's last entry would hold. */
export function contextAfter<Node extends Outline>(path: readonly Node[]): ContextPart<Node>[] {
  const context = new Context<Node>();
  for (const node of path) context.add(node);
  return context.parts;
}

/** The message that a part stands for, given the bodies of its entry and its edit. */
export function messageOfPart({ entry, checkpoint, edit }: ContextPart<Entry>): Message | null {
  if (checkpoint) return entry.type === "compaction" ? entry.checkpoint : null;
  const replacement = edit?.type === "context_edit" ? edit.replacement : null;
  return entry.message && replacement ? withReplacement(entry.message, replacement) : entry.message;
}

class Context<Node extends Outline> {
  parts: ContextPart<Node>[] = [];
  readonly #path: Node[] = [];
  readonly #positions = new Map<string, number>();
  /** The newest edit of each target. */
  readonly #edits = new Map<string, Node>();
  /** The position of the newest compaction, and of the first entry that it keeps. */
  #compactedAt = -1;
  #keptFrom = 0;
  #unchanged = 0;
  #rebuilt: CallContext<Node>["rebuilt"] = null;

  add(node: Node): void {
    const position = this.#path.push(node) - 1;
    this.#positions.set(node.id, position);
    if (node.compaction) {
      this.#compactedAt = position;
      this.#keptFrom = this.#positions.get(node.compaction.firstKeptEntryId ?? "") ?? position;
      this.#rebuild();
      this.#rebuilt = "compaction";
    } else if (node.edit) this.#applyEdit(node, node.edit.targetId);
    else this.#push(node);
  }

  takeChange(): Pick<CallContext<Node>, "unchanged" | "rebuilt"> {
    const change = { unchanged: this.#unchanged, rebuilt: this.#rebuilt };
    this.#unchanged = this.parts.length;
    this.#rebuilt = null;
    return change;
  }

  /** An edit that was itself compacted away no longer applies. */
  #editOf(targetId: string): Node | undefined {
    const edit = this.#edits.get(targetId);
    return edit && (this.#positions.get(edit.id) ?? 0) >= this.#keptFrom ? edit : undefined;
  }

  #push(entry: Node): void {
    const edit = this.#editOf(entry.id);
    if (!entry.sent || edit?.edit?.omits) return;
    if (entry.compaction?.hasCheckpoint) this.parts.push({ entry, checkpoint: true, edit: null });
    this.parts.push({ entry, checkpoint: false, edit: edit && entry.editable ? edit : null });
  }

  #applyEdit(edit: Node, targetId: string): void {
    const position = this.#positions.get(targetId) ?? -1;
    const target = this.#path[position];
    const wasOmitted = this.#editOf(targetId)?.edit?.omits;
    this.#edits.set(targetId, edit);
    if (!target?.sent || position < this.#keptFrom) return;
    if (wasOmitted || target.compaction) {
      this.#rebuild();
      return;
    }
    // Edits nearly always name a recent entry.
    const index = this.parts.findLastIndex((part) => part.entry === target);
    if (index < 0) return;
    if (edit.edit?.omits) this.parts.splice(index, 1);
    else if (target.editable) this.parts[index] = { entry: target, checkpoint: false, edit };
    else return;
    this.#changedAt(index);
  }

  #rebuild(): void {
    const before = this.parts;
    this.parts = [];
    const compaction = this.#path[this.#compactedAt];
    if (compaction) this.#push(compaction);
    for (let position = this.#keptFrom; position < this.#path.length; position++) {
      const node = this.#path[position] as Node;
      // The checkpoint stands for every system message before it.
      const superseded = node.compaction || (node.role === "system" && position < this.#compactedAt);
      if (!superseded) this.#push(node);
    }
    const index = before.findIndex((part, at) => !samePart(part, this.parts[at]));
    if (index >= 0) this.#changedAt(index);
  }

  #changedAt(index: number): void {
    if (index >= this.#unchanged) return;
    this.#unchanged = index;
    this.#rebuilt ??= "edit";
  }
}

function samePart<Node>(a: ContextPart<Node>, b: ContextPart<Node> | undefined): boolean {
  return a.entry === b?.entry && a.checkpoint === b.checkpoint && a.edit === b.edit;
}
