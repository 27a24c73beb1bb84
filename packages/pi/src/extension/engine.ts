/** The root of `dist/engine.js`. It takes only types from Pi, which keeps it quick to load. */

import type { BeforeAgentStartEvent, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { contextCommand } from "./commands/context-command.ts";
import { LiveSession } from "./live-session.ts";
import { followMemory } from "./memory/hooks.ts";
import { commandName, DS4_WARNING, isDs4Loaded } from "./neighbours.ts";
import { guardWaysOut } from "./privacy/guards.ts";
import { offerRecallTools } from "./tools/recall-tools.ts";

export { BUILD } from "./version/build.ts";

/**
 * Pi calls the extension's factory again for each session, so this runs once for each. `incompatibility` says why this
 * engine does not fit the entry that loaded it.
 */
export function activate(pi: ExtensionAPI, incompatibility: string | undefined): void {
  let live: LiveSession | undefined;
  const sessionOf = (context: ExtensionContext): LiveSession => {
    live ??= new LiveSession(context, pi, incompatibility);
    live.adapter.context = context;
    return live;
  };
  /** A fault of ours is reported once, and leaves Pi to do what it would have done without us. */
  const guarded =
    <Event, Result>(handle: (session: LiveSession, event: Event) => Result) =>
    (event: Event, context: ExtensionContext): Result | undefined => {
      const session = sessionOf(context);
      try {
        return handle(session, event);
      } catch (error) {
        session.fault((error as Error).message);
        return undefined;
      }
    };

  guardWaysOut(pi, sessionOf);
  pi.on(
    "before_agent_start",
    guarded(({ persona }, event: BeforeAgentStartEvent) => persona.beforePrompt(event)),
  );
  pi.on(
    "agent_start",
    guarded(({ persona }) => persona.reflector.cancel()),
  );
  followMemory(pi, sessionOf);
  pi.on(
    "before_provider_request",
    guarded((session, event: { payload: unknown }) => session.beforeRequest(event.payload)),
  );
  pi.on(
    "session_start",
    guarded((session) => start(session, pi)),
  );
  pi.on(
    "session_tree",
    guarded((session) => {
      session.coordinator?.cancel();
      session.continuation.drop("branch");
      session.showStatus();
      void session.upkeep.prepareRetrieval();
    }),
  );
  pi.on(
    "turn_start",
    guarded(({ continuation }) => continuation.turnStarts()),
  );
  pi.on(
    "model_select",
    guarded(({ continuation }) => continuation.drop("model")),
  );
  pi.on(
    "message_end",
    guarded((session, event: { message: Parameters<LiveSession["afterMessage"]>[0] }) =>
      session.afterMessage(event.message),
    ),
  );
  pi.on("session_before_compact", (event, context) => sessionOf(context).coordinator?.beforeCompaction(event));
  pi.on("session_compact_failed", (_, context) => sessionOf(context).coordinator?.explainRefusal(context));
  pi.on(
    "agent_settled",
    guarded((session) => session.settle()),
  );
  pi.on(
    "session_shutdown",
    guarded((session) => session.close()),
  );

  // Names are claimed only now, when those of other extensions are known.
  let hasCommand = false;
  const offerTools = guarded((session) => offerRecallTools(pi, sessionOf, session));
  pi.on("session_start", (event, context) => {
    offerTools(event, context);
    if (hasCommand) return;
    hasCommand = true;
    const name = commandName(pi);
    pi.registerCommand(name, contextCommand(pi, sessionOf));
    const session = sessionOf(context);
    if (name !== "context" && session.settings().enabled)
      session.tellOnce(`/context is taken, so use /${name} in its place.`);
  });
  pi.on("before_agent_start", offerTools);
  // Only a request sent straight after a resume has anything to wait for.
  pi.on("before_agent_start", (_, context) => sessionOf(context).upkeep.prepareRetrieval());
  // By now other extensions have had their say on the new messages, and the work overlaps the wait for the reply.
  const catchUp = guarded(({ upkeep, lastPlan }) => {
    // Whatever kept the call from being planned has been reported, and would only be met again.
    if (!lastPlan) return;
    upkeep.storeArtifactsSoon();
    void upkeep.prepareRetrieval();
  });
  pi.on("before_provider_request", catchUp);
  pi.on("agent_end", catchUp);
  pi.on(
    "session_compact",
    guarded(({ upkeep, coordinator, adapter }) => {
      coordinator?.afterCompaction(adapter.context);
      upkeep.indexSoon();
    }),
  );
}

function start(session: LiveSession, pi: ExtensionAPI): void {
  if (!session.settings().enabled) return;
  if (isDs4Loaded(pi)) session.tellOnce(DS4_WARNING);
  session.showStatus();
  session.project.refreshSoon();
  // Reading a long history now keeps that work out of the first call.
  session.managed.planner.workspace();
  void session.semantics.warm();
  void session.upkeep.prepareRetrieval();
}
