import { evidenceOf, loadedTraits, type Trait, whyUnloaded } from "@plimsoll/core/persona/growth";
import { stabilityOf } from "@plimsoll/core/persona/maturity";
import { SHARES, type Share, sharesOf } from "@plimsoll/core/persona/shares";
import { counted, percent, whole } from "@plimsoll/core/usage/figures";
import { printable, table } from "@plimsoll/engine/text/printable";
import { lastCall } from "../commands/last-call.ts";
import { facts, type Lines, type Subcommand } from "../commands/subcommand.ts";
import type { LiveSession } from "../live-session.ts";
import type { Persona } from "./live-persona.ts";

const CONTENTS: Record<Share, string> = {
  core: "The persona's text",
  growth: "Stable habits",
  memory: "Pins, memories and agreements",
  hints: "Plimsoll's notes around what it adds or folds",
  tools: "Plimsoll's tools, their calls and results",
  remainder: "Pi's prompt and tools, and the conversation",
};

export const shares: Subcommand = {
  summary: "The last call's tokens of core, growth, memory, hints and tools",
  run({ session }): Lines {
    const call = lastCall(session);
    if (typeof call === "string") return [call];
    const { model, reportedTokens, estimatedTokens } = call.record;
    const total = reportedTokens || estimatedTokens;
    const tokens = sharesOf(call.sent, total, session.managed.planner.calibration(model).calibration, session.ownTools);
    const own = total - tokens.remainder;
    return [
      `Plimsoll's own part of the last call was about ${whole(own)} of ${whole(total)} tokens (${reportedTokens ? "reported" : "estimated"}).`,
      table(SHARES, [
        { heading: "SHARE", cell: (share) => share },
        { heading: "TOKENS", cell: (share) => whole(tokens[share]), align: "right" },
        { heading: "OF ALL", cell: (share) => percent(tokens[share], total), align: "right" },
        {
          heading: "OF OWN",
          cell: (share) => (share === "remainder" ? "" : percent(tokens[share], own)),
          align: "right",
        },
        { heading: "WHAT", cell: (share) => CONTENTS[share] },
      ]),
    ];
  },
};

export const persona: Subcommand = {
  summary: "This session's individual, its maturity and its habits",
  usage: "[revoke ID]",
  choices: ["revoke"],
  run({ session, words }): Lines {
    const state = session.persona.reload();
    if (typeof state === "string") return [state];
    const [verb, id, ...rest] = words;
    if (verb === undefined) return describe(session, state);
    if (verb !== "revoke" || !id || rest.length > 0) throw new Error("Give no arguments, or revoke and a habit's id.");
    const trait = session.persona.growth(state).traits.find((each) => each.id === id);
    if (!trait) throw new Error(`This individual has no habit ${printable(id)}.`);
    state.individual.growth.commit([{ op: "status", target: id, status: "invalid", reason: "The user revoked it." }]);
    return [`${id} is revoked, and is not sent again.`];
  },
};

function describe(session: LiveSession, state: Persona): Lines {
  const { individual, core } = state;
  const growth = session.persona.growth(state);
  const { events, sessions, passes } = growth.maturity;
  const mode = session.settings().persona.stabilityMode;
  const loaded = loadedTraits(growth, core);
  const standing = (trait: Trait): string =>
    loaded.includes(trait) ? "in force" : `not in force: ${whyUnloaded(trait, growth, core) ?? "there is no room"}`;
  const habits = growth.traits.flatMap((trait) => {
    const { situation, text, supports, opposes } = trait.content;
    const [pro, contra] = [supports, opposes].map((ids) => evidenceOf(ids, growth).length);
    return [`${trait.id}  ${situation}: ${text}`, `  ${pro} for, ${contra} against; ${standing(trait)}`];
  });
  return [
    `This session is with ${individual.key}, who has ${counted(loaded.length, "habit")} in force.`,
    ...facts([
      ["Identity", individual.identity.id],
      ["Core", core.id],
      [
        "Maturity",
        [counted(events, "event"), counted(sessions, "session"), counted(passes, "pass", "passes")].join(", "),
      ],
      ["Stability", mode === "auto" ? `auto, now ${stabilityOf(mode, growth.maturity)}` : mode],
    ]),
    ...habits,
  ].map(printable);
}
