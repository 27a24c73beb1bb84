import type { BeforeAgentStartEvent, ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Core } from "@plimsoll/core/persona/core-text";
import { type Growth, growthOf } from "@plimsoll/core/persona/growth";
import { CORE_SECTION } from "@plimsoll/core/persona/sections";
import type { JournalContents } from "@plimsoll/engine/memory/memory-journal";
import { readCore } from "@plimsoll/engine/persona/core-file";
import { findIndividual, type Individual, openIndividual } from "@plimsoll/engine/persona/individual";
import { personaPaths } from "../../persona-paths.ts";
import type { LiveSession } from "../live-session.ts";
import { BINDING_ENTRY, type Binding, bindingIn } from "./binding.ts";
import { HabitSections } from "./habit-sections.ts";
import { Reflector } from "./reflector.ts";

export interface Persona {
  individual: Individual;
  core: Core;
  /** Undefined until the session's first prompt. */
  binding: Binding | undefined;
}

/** Who the agent is in one session. While the persona is off, it reads and writes nothing. */
export class LivePersona {
  readonly reflector: Reflector;
  readonly habits: HabitSections;
  readonly #session: LiveSession;
  readonly #pi: ExtensionAPI;
  /** What the settings that it was loaded under came to: a persona, or why there is none. */
  #loaded: { settings: string; persona: Persona | string } | undefined;
  #individual: Individual | undefined;
  #grown: { contents: JournalContents; growth: Growth } | undefined;

  constructor(session: LiveSession, pi: ExtensionAPI) {
    [this.#session, this.#pi] = [session, pi];
    this.reflector = new Reflector(session, pi);
    this.habits = new HabitSections(session);
  }

  /** The persona, or a sentence on why there is none. */
  state(): Persona | string {
    const { enabled, persona } = this.#session.settings();
    if (!enabled || !persona.enabled) return "The persona is off. Set persona.enabled to turn it on.";
    const settings = [persona.root, persona.core, persona.individualKey].join("\n");
    if (this.#loaded?.settings !== settings) this.#loaded = { settings, persona: this.#load() };
    return this.#loaded.persona;
  }

  current(): Persona | undefined {
    const state = this.state();
    return typeof state === "string" ? undefined : state;
  }

  /** Reads the root and the core again. */
  reload(): Persona | string {
    this.#loaded = undefined;
    return this.state();
  }

  /** Pi records a section once, and after that only its changes, so the cached prefix stands. */
  beforePrompt({ systemPromptOptions }: BeforeAgentStartEvent): void {
    const persona = this.reload();
    if (typeof persona === "string") return;
    const { adapter } = this.#session;
    const { key, identity } = persona.individual;
    persona.binding ??= { v: 1, id: identity.id, key, since: (adapter.history().messages.at(-1)?.time ?? 0) + 1 };
    // A fork copies one branch only.
    if (!bindingIn(adapter.context.sessionManager.getBranch())) this.#pi.appendEntry(BINDING_ENTRY, persona.binding);
    systemPromptOptions.sections[CORE_SECTION] = persona.core.text;
  }

  /** As the journal has it now, whichever process wrote it. That costs one `stat`. */
  growth({ individual }: Persona): Growth {
    const contents = individual.growth.read();
    if (this.#grown?.contents !== contents) this.#grown = { contents, growth: growthOf(contents.events) };
    return this.#grown.growth;
  }

  #load(): Persona | string {
    try {
      const settings = this.#session.settings().persona;
      const paths = personaPaths(settings, this.#session.agentDir);
      const core = readCore(paths.core);
      const binding = bindingIn(this.#session.adapter.context.sessionManager.getEntries());
      const found = binding ? this.#owner(paths.root, binding) : openIndividual(paths.root, settings.individualKey);
      const known = this.#individual;
      // The journals that are open already have been parsed.
      const individual = known?.growth.path === found.growth.path ? { ...known, identity: found.identity } : found;
      this.#individual = individual;
      return { individual, core, binding };
    } catch (error) {
      const message = `The persona is not in use. ${(error as Error).message}`;
      this.#session.fault(message);
      return message;
    }
  }

  #owner(root: string, { id, key }: Binding): Individual {
    const owner = findIndividual(root, key);
    const advice = "Start a new session to work with another.";
    if (owner?.identity.id !== id) {
      throw new Error(`This session belongs to the individual ${key} (${id}), who is not in ${root}. ${advice}`);
    }
    if (key !== this.#session.settings().persona.individualKey) {
      this.#session.tellOnce(`This session belongs to the individual ${key}, and stays with it. ${advice}`);
    }
    return owner;
  }
}
