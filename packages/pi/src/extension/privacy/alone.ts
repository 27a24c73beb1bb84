/** The root of `dist/privacy.js`. If the engine cannot load, Pi sends its own context, and this still filters it. */

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Settings } from "@plimsoll/core/config/schema";
import { PlanJournal } from "@plimsoll/core/planner/journal";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { journalPath, readJournal } from "@plimsoll/engine/plans/journal-file";
import { agentDir } from "../../locations.ts";
import { PiAdapter } from "../pi-adapter.ts";
import type { PiMessage } from "../pi-types.ts";
import { PrivacyGate } from "./gate.ts";
import { type GuardedSession, guardWaysOut } from "./guards.ts";
import { tell } from "./refusal.ts";

export function activate(pi: ExtensionAPI): void {
  let session: UnplannedSession | undefined;
  const sessionOf = (context: ExtensionContext): UnplannedSession => {
    session ??= new UnplannedSession(context);
    session.adapter.context = context;
    return session;
  };
  guardWaysOut(pi, sessionOf);
  pi.on("message_end", ({ message }, context) => {
    if (message.role === "assistant") sessionOf(context).privacy.noteReply({ time: message.timestamp });
  });
}

class UnplannedSession implements GuardedSession {
  readonly agentDir: string = agentDir();
  readonly adapter: PiAdapter;
  readonly privacy: PrivacyGate;
  readonly #files: SettingsFiles;
  readonly #told = new Set<string>();
  #journal: PlanJournal | undefined;

  constructor(context: ExtensionContext) {
    this.adapter = new PiAdapter(context);
    this.#files = new SettingsFiles(this.agentDir, context.cwd);
    this.privacy = new PrivacyGate(this);
  }

  settings(): Settings {
    const { settings, notices } = this.#files.current();
    for (const notice of notices) this.tellOnce(notice);
    return settings;
  }

  journal(): PlanJournal {
    try {
      const path = journalPath(this.agentDir, this.adapter.context.sessionManager.getSessionId());
      this.#journal ??= new PlanJournal(readJournal(path));
    } catch {
      // Without records more is withheld, never less.
      this.#journal = new PlanJournal();
    }
    return this.#journal;
  }

  beforeCall(list: PiMessage[]): PiMessage[] {
    return this.privacy.cleaner()(list);
  }

  tellOnce(message: string): void {
    if (!this.#told.has(message)) tell(this.adapter.context, message, "warning");
    this.#told.add(message);
  }
}
