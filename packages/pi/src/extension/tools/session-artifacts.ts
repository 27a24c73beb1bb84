import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Branch } from "@plimsoll/core/history/branch";
import { type ToolResultMessage, textOf } from "@plimsoll/core/history/message";
import { isRecallTool } from "@plimsoll/core/recall/tools";
import { ArtifactStore } from "@plimsoll/engine/artifacts/artifact-store";
import type { LiveSession } from "../live-session.ts";
import { fullOutputPath, readFullOutput } from "./full-output.ts";

/** A tool result that is oversized, or that Pi cut. */
export interface Artifact {
  at: number;
  result: ToolResultMessage;
  /** Pi's temporary file with the whole output. It is also the stored object's name. */
  fullPath: string | undefined;
}

/** The artifacts of one session's active branch. */
export class SessionArtifacts {
  readonly store: ArtifactStore;
  readonly #session: LiveSession;
  readonly #pi: ExtensionAPI;
  /** These outlast a change of branch, after which it is looked through again. */
  #seen = new WeakSet<ToolResultMessage>();
  #read: { branch: Branch; length: number } | undefined;

  constructor(session: LiveSession, pi: ExtensionAPI) {
    this.store = new ArtifactStore(session.agentDir);
    this.#session = session;
    this.#pi = pi;
  }

  /** Why nothing is stored, if that is so. */
  whyNotStored(): string | undefined {
    const { enabled, artifacts, context } = this.#session.settings();
    if (!enabled || !artifacts.enabled) return "artifacts are turned off";
    if (context.mode === "observer") return "planning is off";
    return this.#session.adapter.context.sessionManager.getSessionFile() ? undefined : "this session is not saved";
  }

  /** Those from a position on. */
  list(from = 0, wanted: (result: ToolResultMessage) => boolean = () => true): Artifact[] {
    const { maxInlineToolResultChars } = this.#session.settings().artifacts;
    const messages = this.#session.managed.planner.branch().messages.slice(from);
    return messages.flatMap((result, index) => {
      if (result.role !== "toolResult" || isRecallTool(result.toolName) || !wanted(result)) return [];
      const fullPath = fullOutputPath(this.#pi, this.#session.adapter.context, this.#unfiltered(result));
      return fullPath || textOf(result).length > maxInlineToolResultChars ? { at: from + index, result, fullPath } : [];
    });
  }

  /** Stores the results that have come since the last time. Returns how many objects it wrote. */
  async storeNew(): Promise<number> {
    if (this.whyNotStored()) return 0;
    const isNew = (result: ToolResultMessage): boolean => !this.#seen.has(result) && Boolean(this.#seen.add(result));
    const { maxStoreBytes } = this.#session.settings().artifacts;
    const maxBytes = this.#maxBytes();
    const branch = this.#session.managed.planner.branch();
    const from = this.#read?.branch === branch ? this.#read.length : 0;
    this.#read = { branch, length: branch.length };
    let written = 0;
    for (const artifact of this.list(from, isNew)) {
      if (await this.#put(await this.#load(artifact, maxBytes), maxBytes)) written++;
    }
    if (written > 0) await this.store.evict(maxStoreBytes);
    return written;
  }

  /** Checks every object of the branch, and writes those that are damaged or missing. */
  restoreAll(): Promise<number> {
    [this.#seen, this.#read] = [new WeakSet(), undefined];
    return this.storeNew();
  }

  /** All that can be had of any tool result's output. A lost object is restored on the way, if the disk allows. */
  async read(result: ToolResultMessage): Promise<{ text: string; isPartial: boolean }> {
    const [artifact] = this.list(0, (each) => each === result);
    if (!artifact) return { text: textOf(result), isPartial: false };
    const loaded = await this.#load(artifact, this.#maxBytes());
    try {
      if (!this.whyNotStored() && (await this.#put(loaded, this.#maxBytes()))) {
        await this.store.evict(this.#session.settings().artifacts.maxStoreBytes);
      }
    } catch (error) {
      this.report(error);
    }
    // A full output comes from the disk, and not through the filtered history.
    const text = loaded.name ? this.#session.privacy.text(loaded.text, result.id) : loaded.text;
    return { text, isPartial: artifact.fullPath !== loaded.name };
  }

  /** By its code alone, as the message names a different file each time. */
  report(error: unknown): void {
    const { code, message } = error as NodeJS.ErrnoException;
    this.#session.fault(`Could not store artifacts in ${this.store.folder} (${code ?? message}). Search still works.`);
  }

  #unfiltered(result: ToolResultMessage): ToolResultMessage {
    const stored = this.#session.adapter.history().messageOf(result.id);
    return stored?.role === "toolResult" ? stored : result;
  }

  async #load({ result, fullPath }: Artifact, maxBytes: number): Promise<{ text: string; name?: string }> {
    const whole = fullPath && ((await this.store.named(fullPath)) ?? (await readFullOutput(fullPath, maxBytes)));
    return whole ? { text: whole, name: fullPath } : { text: textOf(result) };
  }

  async #put({ text, name }: { text: string; name?: string }, maxBytes: number): Promise<boolean> {
    return Buffer.byteLength(text) <= maxBytes && this.store.put(text, name);
  }

  #maxBytes(): number {
    const { maxArtifactBytes, maxStoreBytes } = this.#session.settings().artifacts;
    return Math.min(maxArtifactBytes, maxStoreBytes);
  }
}
