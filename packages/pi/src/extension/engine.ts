/** The root of `dist/engine.js`. It takes only types from Pi, which keeps it quick to load. */

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { ARTIFACT_TOOL, RECALL_TOOL } from "@plimsoll/core/recall/tools";
import { contextCommand } from "./commands/context-command.ts";
import { beforeCompaction } from "./compaction.ts";
import { LiveSession } from "./live-session.ts";

export { BUILD } from "./version/build.ts";

/**
 * Pi calls the extension's factory again for each session, so this runs once for each. `incompatibility` says why this
 * engine does not fit the entry that loaded it.
 */
export function activate(pi: ExtensionAPI, incompatibility: string | undefined): void {
  let live: LiveSession | undefined;
  const sessionOf = (context: ExtensionContext): LiveSession => {
    live ??= new LiveSession(context);
    live.lastError ??= incompatibility;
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

  pi.on(
    "session_start",
    guarded((session) => start(session, pi)),
  );
  pi.on(
    "session_tree",
    guarded((session) => session.showStatus()),
  );
  pi.on("context_with_system", (event, context) => ({ messages: sessionOf(context).beforeCall(event.messages) }));
  pi.on(
    "message_end",
    guarded((session, event: { message: Parameters<LiveSession["afterMessage"]>[0] }) =>
      session.afterMessage(event.message),
    ),
  );
  pi.on("session_before_compact", guarded(beforeCompaction));
  pi.on(
    "agent_settled",
    guarded((session) => session.settle()),
  );
  pi.on(
    "session_shutdown",
    guarded((session) => session.close()),
  );

  pi.registerCommand("context", contextCommand(pi, sessionOf));

  for (const tool of [RECALL_TOOL, ARTIFACT_TOOL]) {
    pi.registerTool({
      ...tool,
      label: tool.name,
      parameters: tool.parameters as never,
      execute: async () => {
        throw new Error("Not available.");
      },
    });
  }
}

function start(session: LiveSession, pi: ExtensionAPI): void {
  if (!session.settings().enabled) return;
  const sources = [...pi.getCommands(), ...pi.getAllTools()].map(
    ({ sourceInfo }) => `${sourceInfo.source} ${sourceInfo.path}`,
  );
  if (sources.some((source) => /ds4-context/i.test(source))) {
    session.tellOnce(
      "The DS4 Context Engine is loaded too. Both rewrite each request, which loses the cache. Remove one.",
    );
  }
  session.showStatus();
  // Reading a long history now keeps that work out of the first call.
  session.managed.planner.workspace();
}
