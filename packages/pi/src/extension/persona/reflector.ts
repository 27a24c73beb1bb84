import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { budgetFor } from "@plimsoll/core/budget/budget";
import { isOffTheRecord } from "@plimsoll/core/memory/user-words";
import { reflectionEvents } from "@plimsoll/core/persona/reflection";
import {
  type Material,
  parseFindings,
  reflectionRequest,
  traitsToShow,
} from "@plimsoll/core/persona/reflection-prompt";
import { remarksOf } from "@plimsoll/core/persona/remarks";
import { type Policy, satisfies } from "@plimsoll/core/privacy/destination";
import type { FilteredHistory } from "@plimsoll/core/privacy/filtered-history";
import { highest } from "@plimsoll/core/privacy/levels";
import { STAMPER } from "@plimsoll/engine/memory/stamper";
import { findSecrets } from "@plimsoll/engine/privacy/secret-scanner";
import { summariserModel } from "../compaction/assignment.ts";
import { PiSummariser } from "../compaction/summariser.ts";
import type { LiveSession } from "../live-session.ts";
import { modelOf } from "../pi-adapter.ts";
import type { PiModel } from "../pi-types.ts";
import type { Persona } from "./live-persona.ts";

const MOST_CHARACTERS = 24_000;
const MOST_OUTPUT_TOKENS = 4096;

/** Lets habits grow while Pi is idle: at most one reflection after a turn, and nothing ever waits for it. */
export class Reflector {
  readonly #session: LiveSession;
  readonly #pi: ExtensionAPI;
  #timer: NodeJS.Timeout | undefined;
  #wanted = new AbortController();

  constructor(session: LiveSession, pi: ExtensionAPI) {
    [this.#session, this.#pi] = [session, pi];
  }

  /** Only the end of a turn starts the wait, so opening a session never spends anything. */
  afterTurn(): void {
    this.cancel();
    if (!this.#persona()) return;
    this.#wanted = new AbortController();
    const { signal } = this.#wanted;
    const fail = (error: Error): void => {
      if (!signal.aborted) this.#session.fault(`Could not reflect, so no habit changed: ${error.message}.`);
    };
    const wake = (): void => void this.#reflect(signal).catch(fail);
    this.#timer = setTimeout(wake, this.#session.settings().persona.idleDelayMs).unref();
  }

  /** What it had not finished is read again next time. */
  cancel(): void {
    clearTimeout(this.#timer);
    this.#wanted.abort();
  }

  #persona(): Persona | undefined {
    const session = this.#session;
    return session.settings().persona.reflect && !session.paused ? session.persona.current() : undefined;
  }

  async #reflect(signal: AbortSignal): Promise<void> {
    const session = this.#session;
    const { context } = session.adapter;
    if (!context.isIdle() || context.hasPendingMessages() || !this.#persona()) return;
    const model = await summariserModel(session, "");
    signal.throwIfAborted();
    if (typeof model !== "object") throw new Error(model);
    const persona = this.#persona();
    if (!persona) return;
    const view = session.privacy.view(session.privacy.clearance(model).policy);
    const material = this.#material(persona, view, model);
    if (material.remarks.length === 0 && material.traits.every(({ content }) => content.core === persona.core.id))
      return;

    const level = highest([view.level, ...material.traits.map(({ content }) => content.level)]);
    const findings = parseFindings(await this.#ask(model, view.policy, material, signal));
    if (signal.aborted || this.#persona()?.individual.identity.id !== persona.individual.identity.id) return;
    const reflection = {
      ...material,
      findings,
      level,
      sessionId: context.sessionManager.getSessionId(),
      mode: session.settings().persona.stabilityMode,
      mayRetain,
    };
    persona.individual.growth.append(({ events }) => reflectionEvents(reflection, events, STAMPER));
  }

  #material(persona: Persona, view: FilteredHistory, model: PiModel): Material {
    const session = this.#session;
    const growth = session.persona.growth(persona);
    const conversation = {
      stored: session.adapter.history().messages,
      filtered: view.messages,
      since: persona.binding?.since ?? Number.POSITIVE_INFINITY,
      read: growth.read,
      mayRetain,
    };
    // No character takes much more than a token.
    const room = Math.min(MOST_CHARACTERS, budgetFor(modelOf(model), session.settings()).target);
    return {
      core: { ...persona.core, text: view.text(persona.core.text) },
      traits: traitsToShow(growth, persona.core, view),
      remarks: remarksOf(conversation, room),
    };
  }

  async #ask(model: PiModel, policy: Policy, material: Material, signal: AbortSignal): Promise<string> {
    const { timeoutMs } = this.#session.settings().persona;
    const caller = new PiSummariser({
      pi: this.#pi,
      registry: this.#session.adapter.context.modelRegistry,
      model,
      purpose: { kind: "reflection", role: "model", timeoutKey: "persona.timeoutMs" },
      maxOutputTokens: Math.min(MOST_OUTPUT_TOKENS, model.maxTokens || MOST_OUTPUT_TOKENS),
      settings: { maxConcurrentSegments: 1, timeoutMs, stallTimeoutMs: timeoutMs },
      signal,
      // A retry comes later, when the settings may have changed.
      beforeCall: async () => {
        const needed = this.#session.privacy.clearance(model).policy;
        if (!satisfies(policy, needed)) throw new Error("the privacy settings changed meanwhile");
      },
    });
    try {
      return (await caller.complete(reflectionRequest(material))).text;
    } finally {
      caller.close();
    }
  }
}

function mayRetain(text: string): boolean {
  return !isOffTheRecord(text) && findSecrets(text).length === 0;
}
