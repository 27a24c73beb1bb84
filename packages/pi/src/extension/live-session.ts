import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Settings } from "@plimsoll/core/config/schema";
import type { PlanJournal } from "@plimsoll/core/planner/journal";
import { addedSections } from "@plimsoll/core/planner/layout";
import type { Plan } from "@plimsoll/core/planner/plan";
import { isRecallTool } from "@plimsoll/core/recall/tools";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { ManagedSession, type ManagedSessionOptions } from "@plimsoll/engine/plans/managed-session";
import { agentDir } from "../locations.ts";
import { legibleHeader } from "../session/memory-entries.ts";
import { toMessage } from "../session/messages.ts";
import { CompactionCoordinator } from "./compaction/coordinator.ts";
import { LiveContinuation } from "./continuation/live-continuation.ts";
import { LiveQuality } from "./live-quality.ts";
import { LabelledMessages } from "./memory/labelled-messages.ts";
import { LiveMemory } from "./memory/live-memory.ts";
import { MemorySections } from "./memory/memory-sections.ts";
import { outgoingMessages, withoutRecallTools } from "./outgoing.ts";
import { LivePersona } from "./persona/live-persona.ts";
import { PiAdapter } from "./pi-adapter.ts";
import type { PiMessage } from "./pi-types.ts";
import { PrivacyGate } from "./privacy/gate.ts";
import { tell } from "./privacy/refusal.ts";
import { ProjectKnowledge } from "./project/project-knowledge.ts";
import { withReplyRoom } from "./reply-room.ts";
import { LiveSemantics } from "./semantic/live-semantics.ts";
import { statusLine } from "./status-line.ts";
import { Upkeep } from "./upkeep.ts";

const STATUS_KEY = "plimsoll";

/** All that the extension holds for one of Pi's sessions. */
export class LiveSession {
  readonly agentDir: string = agentDir();
  readonly adapter: PiAdapter;
  readonly settingsFiles: SettingsFiles;
  readonly privacy: PrivacyGate;
  readonly upkeep: Upkeep;
  readonly semantics: LiveSemantics = new LiveSemantics(this);
  readonly project: ProjectKnowledge;
  readonly memory: LiveMemory;
  readonly persona: LivePersona;
  readonly memorySections: MemorySections = new MemorySections(this);
  readonly labelled: LabelledMessages = new LabelledMessages(this);
  readonly continuation: LiveContinuation = new LiveContinuation(this);
  readonly quality: LiveQuality = new LiveQuality(this);
  /** Why this engine does not fit the entry that loaded it. There is then no coordinator, and Pi compacts by itself. */
  readonly incompatibility: string | undefined;
  readonly coordinator: CompactionCoordinator | undefined;
  /** The tools that we registered. Another extension may hold a name that we would have used. */
  readonly ownTools = new Set<string>();
  /** `/context off`: Pi's own context is sent, and only observed. */
  paused = false;
  lastPlan: Plan | undefined;
  /** The latest fault, and how many calls fell back to Pi's own context. */
  lastError: string | undefined;
  fallbacks = 0;
  #managed: ManagedSession | undefined;
  #fellBack = false;
  /** The plan whose request is yet to leave. Cache warming repeats a request later, and means its limit of one token. */
  #unsent: Plan | undefined;
  readonly #told = new Set<string>();

  constructor(context: ExtensionContext, pi: ExtensionAPI, incompatibility: string | undefined) {
    this.adapter = new PiAdapter(context);
    this.settingsFiles = new SettingsFiles(this.agentDir, context.cwd);
    this.privacy = new PrivacyGate(this);
    this.adapter.filter = (): ReturnType<PrivacyGate["snapshot"]> => this.privacy.snapshot();
    this.adapter.whyNoContinuation = (): string | undefined => this.continuation.whyOff();
    this.upkeep = new Upkeep(this, pi);
    this.project = new ProjectKnowledge(this, pi);
    this.memory = new LiveMemory(this, pi);
    this.persona = new LivePersona(this, pi);
    this.incompatibility = this.lastError = incompatibility;
    this.coordinator = incompatibility ? undefined : new CompactionCoordinator(this, pi);
  }

  /** Made on first use, so that a disabled extension reads and writes nothing. */
  get managed(): ManagedSession {
    const { sessionManager } = this.adapter.context;
    this.#managed ??= new ManagedSession({
      adapter: this.adapter,
      agentDir: this.agentDir,
      sessionId: sessionManager.getSessionFile() === undefined ? undefined : sessionManager.getSessionId(),
      origin: () => originOf(sessionManager),
      settings: () => this.settings(),
      likeness: () => this.semantics.prepared,
      onFault: (message) => this.fault(message),
      standingSources: [this.memorySections, this.labelled, this.persona.habits],
      storedWords: (eventId, field) => this.memory.words(eventId, field) ?? this.persona.habits.words(eventId, field),
      additionSources: [
        (occasion) => this.memorySections.relevant(occasion),
        (occasion) => this.project.snippets(occasion),
      ],
      isRevoked: (section) =>
        (section.kind === "habit" ? this.persona.habits : this.memorySections).isRevoked(section) ||
        this.project.privacy.isRevoked(section),
    });
    return this.#managed;
  }

  journal(): PlanJournal | undefined {
    return this.#managed || this.settings().enabled ? this.managed.journal : undefined;
  }

  settings(): Settings {
    const { settings, notices } = this.settingsFiles.current();
    for (const notice of notices) this.tellOnce(notice);
    return this.paused ? { ...settings, context: { ...settings.context, mode: "observer" } } : settings;
  }

  /** Whether the planner, and not Pi, decides what calls contain. */
  isPlanning(): boolean {
    const { enabled, context } = this.settings();
    return enabled && context.mode === "managed" && !this.#fellBack;
  }

  /** The messages for the next call. On a fault in planning they are Pi's own, filtered. One in filtering is thrown. */
  beforeCall(list: PiMessage[]): PiMessage[] {
    this.lastPlan = undefined;
    try {
      if (!this.settings().enabled) return withoutRecallTools(list, (name) => this.ownTools.has(name));
      const { planner } = this.managed;
      this.adapter.adoptChanges(list);
      const plan = planner.plan();
      const clean = this.privacy.cleaner();
      this.memorySections.passOnLevel(addedSections(plan.layout));
      const messages =
        plan.mode === "managed"
          ? outgoingMessages(this.adapter, planner.branch(), plan.layout, list, clean)
          : this.memorySections.withPins(
              withoutRecallTools(clean(list), (name) => this.ownTools.has(name) && isRecallTool(name)),
            );
      [this.lastPlan, this.#unsent, this.#fellBack] = [plan, plan, false];
      // Behind a router the window is a guess, and a large message may be just what sends it to a larger model.
      if (plan.tooLarge && this.adapter.context.model?.api !== "pi-virtual") this.#refuse(plan);
      return messages;
    } catch (error) {
      const filtered = this.privacy.cleaner()(list);
      this.fallbacks++;
      this.#fellBack = true;
      this.fault(`Planning failed, so Pi's own context was sent: ${(error as Error).message}`);
      return this.memorySections.withPins(filtered);
    }
  }

  /** Undefined leaves the provider's payload as it is. */
  beforeRequest(payload: unknown): object | undefined {
    const plan = this.#unsent;
    this.#unsent = undefined;
    return plan && withReplyRoom(payload, plan);
  }

  afterMessage(message: PiMessage): void {
    this.#unsent = undefined;
    const receipt = message.role === "assistant" ? this.privacy.noteReply({ time: message.timestamp }) : undefined;
    const reply = this.lastPlan && message.role === "assistant" ? toMessage(message, "") : null;
    const record = reply?.role === "assistant" ? this.managed.record(reply, receipt) : undefined;
    if (record || reply) this.showStatus(record);
  }

  showStatus(record = this.settings().enabled ? this.managed.planner.lastCall() : undefined): void {
    this.adapter.context.ui.setStatus(STATUS_KEY, record && statusLine(record));
  }

  settle(): void {
    this.upkeep.indexSoon();
    this.project.refreshSoon();
    this.#managed?.settle();
    this.coordinator?.afterTurn();
    this.quality.afterTurn();
    this.persona.reflector.afterTurn();
  }

  close(): void {
    this.continuation.close();
    this.upkeep.close();
    this.semantics.close();
    this.project.close();
    this.quality.close();
    this.persona.reflector.cancel();
    this.coordinator?.cancel();
    this.#managed?.close();
  }

  fault(message: string): void {
    this.lastError = message;
    this.tellOnce(message);
  }

  tellOnce(message: string): void {
    if (this.#told.has(message)) return;
    this.#told.add(message);
    this.tell(message, "warning");
  }

  tell(message: string, level: "info" | "warning" | "error"): void {
    tell(this.adapter.context, message, level);
  }

  /** Some servers cut an oversized prompt without a word, so it is not sent at all. */
  #refuse({ estimatedTokens, budget, model }: Plan): void {
    const [size, window] = [estimatedTokens, budget.window].map((tokens) => tokens.toLocaleString("en"));
    this.tell(
      `Your message was not sent. With the system prompt it is about ${size} tokens, and ${model.key} takes ${window}. Send a shorter one, put the text in a file, or switch to a larger model.`,
      "error",
    );
    this.adapter.context.abort();
  }
}

function originOf(
  sessions: ExtensionContext["sessionManager"],
): ReturnType<NonNullable<ManagedSessionOptions["origin"]>> {
  const path = sessions.getHeader()?.parentSession;
  const sessionId = path && legibleHeader(path)?.id;
  return sessionId ? { sessionId, hasEntry: (id) => sessions.getEntry(id) !== undefined } : undefined;
}
