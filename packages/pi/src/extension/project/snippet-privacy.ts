import { homedir } from "node:os";
import { PRIVACY_LEVELS } from "@plimsoll/core/config/schema";
import type { Section } from "@plimsoll/core/fold/fold";
import { textOfRope } from "@plimsoll/core/history/quote";
import type { FilteredHistory } from "@plimsoll/core/privacy/filtered-history";
import { PathRules } from "@plimsoll/core/privacy/path-rules";
import type { LiveSession } from "../live-session.ts";

/**
 * A snippet is journalled, and stays through a switch of model. So whatever the present destination, it may hold only
 * what could go wherever the session's plain text can.
 */
export class SnippetPrivacy {
  readonly #session: LiveSession;
  readonly #cleared = new WeakMap<Section, { view: FilteredHistory; revision: number }>();

  constructor(session: LiveSession) {
    this.#session = session;
  }

  isPrivate(path: string, text: string, view: FilteredHistory = this.#strictestView()): boolean {
    const { paths, allowed } = view.policy;
    const rules = new PathRules(paths, { workingDirectory: this.#session.adapter.workingDirectory, home: homedir() });
    return !allowed.includes(rules.levelOfFile(path)) || view.text(text) !== text;
  }

  /** Whether a rule, or text that was marked since, has come to cover a snippet. It is asked on every call. */
  isRevoked(section: Section): boolean {
    if (section.file === undefined) return false;
    const [view, cleared] = [this.#strictestView(), this.#cleared.get(section)];
    if (cleared?.view === view && cleared.revision === view.revision) return false;
    if (this.isPrivate(section.file, textOfRope(section.rope), view)) return true;
    this.#cleared.set(section, { view, revision: view.revision });
    return false;
  }

  #strictestView(): FilteredHistory {
    const { privacy } = this.#session;
    const { policy } = privacy;
    const allowed = PRIVACY_LEVELS.slice(0, PRIVACY_LEVELS.indexOf(policy.defaultClassification) + 1);
    return privacy.view({ ...policy, allowed, redactSecrets: true });
  }
}
