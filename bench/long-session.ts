import { readSession } from "@plimsoll/pi/session/read-session";

const START = Date.UTC(2026, 0);
const SECONDS_APART = 5;
const RESTART = { type: "compaction", summary: "The earlier work is finished.", tokensBefore: 0 };

/** A session file of any length: the recordings over and over, compacted where they were and wherever one ends. */
export function longSession(recordings: readonly string[], entries: number): string {
  const cycle: object[] = [];
  for (const path of recordings) {
    readSession(path, (entry) => {
      if (entry.type === "message") cycle.push({ type: "message", message: entry.raw.message });
      if (entry.type === "compaction") cycle.push({ ...RESTART, summary: entry.raw.summary });
    });
    cycle.push(RESTART);
  }
  const header = { type: "session", version: 3, id: "long", timestamp: new Date(START), cwd: "/projects/long" };
  const records = Array.from({ length: entries }, (_, step) => {
    const fields = cycle[step % cycle.length] ?? RESTART;
    return {
      ...fields,
      id: `e${step}`,
      parentId: step > 0 ? `e${step - 1}` : null,
      timestamp: new Date(START + step * SECONDS_APART * 1000),
      firstKeptEntryId: "summary" in fields ? `e${step}` : undefined,
    };
  });
  return [header, ...records].map((record) => `${JSON.stringify(record)}\n`).join("");
}
