import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Section } from "@plimsoll/core/fold/fold";
import type { Occasion } from "@plimsoll/core/planner/additions";
import { type Considered, considerSnippets, framedSnippets } from "@plimsoll/core/project/snippets";
import { BackgroundIndex } from "@plimsoll/engine/project/background-index";
import { projectIndexPath } from "@plimsoll/engine/project/project-index";
import { whyNoProject } from "@plimsoll/engine/project/repository";
import { isLocked } from "@plimsoll/engine/storage/cache-database";
import type { LiveSession } from "../live-session.ts";
import { causeOf } from "../privacy/gate.ts";
import { SnippetPrivacy } from "./snippet-privacy.ts";
import { isTrusted } from "./trust.ts";

export type Standing = { kind: "on"; root: string; database: string } | { kind: "off"; why: string };

/** One session's knowledge of its project: the index, and the snippets that it offers the planner. */
export class ProjectKnowledge {
  readonly index: BackgroundIndex;
  readonly privacy: SnippetPrivacy;
  /** What the user's latest request named. */
  considered: Considered[] = [];
  readonly #session: LiveSession;
  readonly #pi: ExtensionAPI;
  #timer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(session: LiveSession, pi: ExtensionAPI) {
    [this.#session, this.#pi] = [session, pi];
    this.privacy = new SnippetPrivacy(session);
    const program = fileURLToPath(new URL("project-indexer.js", import.meta.url));
    this.index = new BackgroundIndex(program, (message) => session.tellOnce(message));
  }

  standing(): Standing {
    const { agentDir, adapter } = this.#session;
    const { enabled, project } = this.#session.settings();
    if (!enabled || !project.enabled) return { kind: "off", why: "project.enabled is false" };
    const root = realpathSync.native(adapter.workingDirectory);
    const why = isTrusted(this.#pi, adapter.context, agentDir, root) ? whyNoProject(root) : "it is not trusted in Pi";
    return why ? { kind: "off", why } : { kind: "on", root, database: projectIndexPath(agentDir, root) };
  }

  /** Even starting a process takes a few milliseconds, so it is left until the hook has returned. */
  refreshSoon(): void {
    if (this.#closed) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#attempt(() => {
        const standing = this.standing();
        if (standing.kind === "off") return this.index.stop();
        const { root, database } = standing;
        this.index.refresh({ root, database, limits: this.#session.settings().project });
      });
    }).unref();
  }

  /** An addition source. A fault gives no snippets, and leaves the rest of the plan alone. */
  snippets(occasion: Occasion): Section[] {
    const { newRequest, settings } = occasion;
    if (newRequest === undefined) return [];
    this.considered = [];
    this.#attempt(() => {
      const standing = this.standing();
      if (standing.kind === "off") return;
      const { root, database } = standing;
      const isPrivate = (path: string, text: string): boolean => this.privacy.isPrivate(path, text);
      this.index.read(database, (index) => {
        const source = index.source(root, settings.project.maxFileBytes);
        this.considered = considerSnippets(occasion, newRequest, { root, source, isPrivate });
      });
    });
    return framedSnippets(this.considered);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    this.index.stop();
  }

  #attempt(run: () => void): void {
    try {
      run();
    } catch (error) {
      if (!isLocked(error)) this.#session.tellOnce(`Could not use the project's index: ${causeOf(error)}`);
    }
  }
}
