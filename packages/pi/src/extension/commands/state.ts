import { savingOf } from "@plimsoll/core/planner/account";
import type { CallRecord } from "@plimsoll/core/planner/records";
import { counted, percent, whole } from "@plimsoll/core/usage/figures";
import type { LiveSession } from "../live-session.ts";
import { facts, type Lines, type Subcommand } from "./subcommand.ts";

export const status: Subcommand = {
  summary: "How full the context is, and what planning has saved",
  run({ session }): Lines {
    const { planner } = session.managed;
    const record = planner.lastCall();
    return [
      stateOf(session),
      "",
      ...facts([
        ["Model", session.adapter.currentModel().key],
        ["History", counted(planner.branch().length, "message")],
        ["Last call", record ? fillOf(record) : "none planned yet on this branch"],
        ["Input cost", record?.mode === "managed" && costOf(record)],
        ["Last fault", session.lastError],
      ]),
      "",
      "More: /context help",
    ];
  },
};

export const fold: Subcommand = {
  summary: "Fold the context before the next call",
  run({ session }): Lines {
    const { planner } = session.managed;
    if (session.settings().context.mode === "observer") return [stateOf(session)];
    if (!planner.branch().messages.some(({ role }) => role === "assistant")) return ["There is nothing to fold yet."];
    const [tokens, last] = [planner.foldedTokens(), planner.lastCall()];
    planner.requestFold();
    return [
      `The next call will be folded, to about ${whole(tokens)} tokens plus your message.`,
      ...(last ? [`The last call was ${fillOf(last)}.`] : []),
    ];
  },
};

export const off: Subcommand = {
  summary: "Stop planning for this session",
  run({ session }): Lines {
    session.paused = true;
    return [
      stateOf(session),
      "Pi sends its own context again, and compacts it when it is full. Privacy still applies.",
    ];
  },
};

export const on: Subcommand = {
  summary: "Start planning again",
  run({ session }): Lines {
    session.paused = false;
    return [stateOf(session)];
  },
};

function stateOf(session: LiveSession): string {
  if (session.paused) return "Planning is off for this session. /context on turns it back on.";
  if (session.settings().context.mode === "observer") {
    return "Plimsoll only observes. To let it plan: /context config set context.mode managed";
  }
  return session.isPlanning()
    ? "Plimsoll plans each call."
    : "Planning failed on the last call, and will be tried again.";
}

export function fillOf({ reportedTokens, estimatedTokens, budget }: CallRecord): string {
  const tokens = reportedTokens || estimatedTokens;
  const basis = reportedTokens ? "reported" : "estimated";
  return `${whole(tokens)} tokens (${basis}), ${percent(tokens, budget.window)} of ${whole(budget.window)}`;
}

function costOf({ layout, account }: CallRecord): string {
  if (layout === null) return "the same as Pi alone: nothing is folded yet";
  const saving = savingOf(account);
  return saving > 0
    ? `${percent(saving, 1)} less than Pi alone (estimated)`
    : `${percent(-saving, 1)} more than Pi alone so far (estimated); a fold pays over the calls after it`;
}
