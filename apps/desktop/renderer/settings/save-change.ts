import type { Change } from "@plimsoll/core/config/change";
import { notifyManager } from "@tanstack/react-query";
import { callApi, queryClient } from "../api/client.ts";

let lastSave: Promise<unknown> = Promise.resolve();

/** Saves all or none, in the order asked. Resolves to why it was refused, or to null once the screen has the new values. */
export function saveChange(projectKey: string | undefined, ...changes: Change[]): Promise<string | null> {
  const save = lastSave.then(async () => {
    const { refusal } = await callApi("changeSetting", { projectKey, changes });
    if (refusal !== null) return refusal;
    // Replays and previews depend on the settings too, but are not waited for.
    queryClient.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "settings" });
    await queryClient.invalidateQueries({ queryKey: ["settings"] });
    // The screen is told a task later. A click in between would build on the old list, and undo this change.
    await new Promise<void>((resolve) => notifyManager.schedule(resolve));
    return null;
  });
  const answer = save.catch((error: Error) => error.message);
  lastSave = answer;
  return answer;
}
