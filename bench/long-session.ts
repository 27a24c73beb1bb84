import { readSession } from "@plimsoll/pi/session/read-session";

const START = Date.UTC(2026, 0);
const SECONDS_APART = 5;
const FILE_ENDING = /(?<=\w)\.(?:[jt]sx?|json|md|py)\b/g;

/** An entry without its place. A compaction has `kept`: how many of the entries before it stay. */
interface Step {
  fields: object;
  kept?: number;
}

function compaction(summary: string, kept: number): Step {
  return { fields: { type: "compaction", summary, tokensBefore: 0 }, kept };
}

function stepsOf(recording: string): Step[] {
  const steps: Step[] = [];
  const places = new Map<string | null, number>();
  readSession(recording, (entry) => {
    places.set(entry.id, steps.length);
    if (entry.type === "message") steps.push({ fields: { type: "message", message: entry.raw.message } });
    if (entry.type !== "compaction") return;
    steps.push(compaction(entry.summary, steps.length - (places.get(entry.firstKeptEntryId) ?? steps.length)));
  });
  return [...steps, compaction("The earlier work is finished.", 0)];
}

/**
 * A session file of any length: the recordings over and over. If `compacted`, it is so where they were and where one
 * ends. If `renamed`, each round has new file names, so that the number of files grows with the session.
 */
export function longSession(
  recordings: readonly string[],
  entries: number,
  { compacted = true, renamed = false } = {},
): string {
  const cycle = recordings.flatMap(stepsOf).filter(({ kept }) => compacted || kept === undefined);
  const header = { type: "session", version: 3, id: "long", timestamp: new Date(START), cwd: "/projects/long" };
  const records = Array.from({ length: entries }, (_, place) => {
    const { fields, kept } = cycle[place % cycle.length] as Step;
    return {
      ...fields,
      id: `e${place}`,
      parentId: place > 0 ? `e${place - 1}` : null,
      timestamp: new Date(START + place * SECONDS_APART * 1000),
      firstKeptEntryId: kept === undefined ? undefined : `e${place - kept}`,
    };
  });
  const lines = records.map((record, place) => {
    const line = JSON.stringify(record);
    return renamed ? line.replace(FILE_ENDING, `${Math.floor(place / cycle.length)}$&`) : line;
  });
  return `${[JSON.stringify(header), ...lines].join("\n")}\n`;
}
