import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { ToolCallGuard } from "@plimsoll/engine/privacy/tool-calls";
import { modelKey } from "../../session/messages.ts";
import { betweenTurns } from "../between-turns.ts";
import type { PiMessage } from "../pi-types.ts";
import { causeOf, type GateHost, type PrivacyGate } from "./gate.ts";
import { harmlessMessages, refuse } from "./refusal.ts";
import { RequestGuard } from "./requests.ts";
import { SummaryGuard } from "./summaries.ts";

export interface GuardedSession extends GateHost {
  privacy: PrivacyGate;
  /** What planning, which cannot wait, needs to have been waited for. It never rejects. */
  semantics?: { prepareCall(list: PiMessage[]): Promise<void> };
  /** The messages for the next call. It must pass all that it takes from `list` through `privacy.cleaner()`. */
  beforeCall(list: PiMessage[]): PiMessage[];
}

interface Guards {
  requests: RequestGuard;
  summaries: SummaryGuard;
  tools: ToolCallGuard;
}

/** Guards each way out that Pi has a hook for. Call it before any other handler of these events is registered. */
export function guardWaysOut(pi: ExtensionAPI, sessionOf: (context: ExtensionContext) => GuardedSession): void {
  let guards: Guards | undefined;
  const guardsOf = (context: ExtensionContext): Guards => {
    const session = sessionOf(context);
    guards ??= {
      requests: new RequestGuard(session, session.privacy),
      summaries: new SummaryGuard(session.privacy, pi),
      tools: new ToolCallGuard({
        secretOf: (placeholder) => session.privacy.secretOf(placeholder),
        unfiltered: () => session.privacy.unfiltered,
        caller: () => modelKey(session.privacy.call?.model?.provider, session.privacy.call?.model?.id),
      }),
    };
    return guards;
  };
  /** The guards catch their own faults. This is for one in setting them up. */
  const closed =
    <Event, Result>(
      run: (guards: Guards, event: Event, context: ExtensionContext) => Promise<Result>,
      fallback: () => NoInfer<Result>,
    ) =>
    async (event: Event, context: ExtensionContext): Promise<Result> => {
      try {
        return await run(guardsOf(context), event, context);
      } catch (error) {
        refuse(context, `Nothing was sent, because the privacy check could not start: ${causeOf(error)}`);
        return fallback();
      }
    };

  pi.on("turn_start", (_event, context) => guardsOf(context).requests.turnStarts(context));
  pi.on("model_select", ({ model }, context) => guardsOf(context).requests.modelSelected(model));
  pi.on("context_with_system", (event, context) =>
    closed(
      async ({ requests }) => {
        await sessionOf(context).semantics?.prepareCall(event.messages);
        return { messages: await requests.messages(context, () => sessionOf(context).beforeCall(event.messages)) };
      },
      () => ({ messages: harmlessMessages() }),
    )(event, context),
  );
  pi.on(
    "before_provider_request",
    closed(
      ({ requests }, { payload }, context) => requests.payload(context, payload),
      () => ({}),
    ),
  );
  pi.on("cache_warming_decision", (_event, context) =>
    guardsOf(context).requests.mayWarm() ? undefined : { action: "stop" },
  );
  pi.on("tool_call", (event, context) => guardsOf(context).tools.beforeTool(event, context));
  const endTurn = (_event: unknown, context: ExtensionContext): undefined => void sessionOf(context).privacy.endTurn();
  betweenTurns(pi, endTurn);
  pi.on("agent_settled", endTurn);
  // Pi may compact after one turn's tools, before the next has started.
  pi.on("session_before_compact", endTurn);
  pi.on(
    "session_before_compact",
    closed(
      ({ summaries }, event, context) => summaries.beforeCompaction(event, context),
      () => ({ cancel: true }),
    ),
  );
  pi.on(
    "session_before_tree",
    closed(
      ({ summaries }, event, context) => summaries.beforeTree(event, context),
      () => ({ cancel: true }),
    ),
  );
  pi.on("session_compact", (event, context) => guardsOf(context).summaries.afterSummary(event.compactionEntry));
  pi.on("session_tree", (event, context) => guardsOf(context).summaries.afterSummary(event.summaryEntry));
}
