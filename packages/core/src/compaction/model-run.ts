import { checksum } from "../planner/checksum.ts";
import { type Point, pointsInTurn, pointsWithin, textOfPoints } from "./points.ts";
import { type Assignment, type Preparation, SUMMARY_TOKENS } from "./preparation.ts";
import { type SummaryRequest, summaryAsMaterial, summaryRequest } from "./prompt.ts";
import { type SourceCheck, sourceCheck } from "./quoted-values.ts";
import { readPoints } from "./read-points.ts";
import { withoutInventions } from "./repair.ts";
import { type StoredNode, sourcesOf } from "./stored-run.ts";
import { packed } from "./transcript.ts";

export interface Summariser {
  /** How many requests may be open at once. */
  concurrency: number;
  /** The reply's text, without its thinking. It throws if there is none, or if the run was stopped. */
  complete(request: SummaryRequest): Promise<{ text: string; cutShort: boolean }>;
}

/** A summary of the messages in `[from, to)`, as material for the next request. */
interface Part {
  id: string;
  from: number;
  to: number;
  text: string;
  tokens: number;
  points: Point[];
}

/** One run of the summariser: a single call, or segments and then merges until one summary is left. */
export class ModelRun {
  /** Children first. The last is the root. */
  readonly nodes: StoredNode[] = [];
  unquoted = 0;
  readonly #assignment: Assignment;
  readonly #preparation: Preparation;
  readonly #summariser: Summariser;
  readonly #onProgress: (done: number) => void;
  readonly #isInSource: SourceCheck;
  /** The summaries that no other has taken in yet. */
  readonly #loose = new Set<Part>();

  constructor(
    assignment: Assignment,
    preparation: Preparation,
    summariser: Summariser,
    onProgress: (done: number) => void,
  ) {
    this.#onProgress = onProgress;
    this.#assignment = assignment;
    this.#preparation = preparation;
    this.#summariser = summariser;
    this.#isInSource = sourceCheck(assignment.branch.messages.slice(0, assignment.end));
  }

  /** The root's points. It throws if any call fails, and `salvage` then has what was done. */
  async run(): Promise<Point[]> {
    const { end, earlier } = this.#assignment;
    const { segments, isDirect, room, earlier: material } = this.#preparation;
    const first = earlier && material ? [{ ...earlier, ...material, from: 0, to: earlier.end }] : [];
    for (const part of first) this.#loose.add(part);
    const texts = segments.map((pages) => pages.map(({ text }) => text));
    if (isDirect) return (await this.#summarise(earlier ? "update" : "segment", first, texts.flat(), 0, end)).points;

    // A message's passages may fall in two segments. It then counts as a source of both.
    const starts = segments.map((pages, index) => (index === 0 ? (earlier?.end ?? 0) : (pages[0]?.at ?? 0)));
    const made = await this.#each(segments, (pages, index) => {
      const to = Math.max((pages.at(-1)?.at ?? 0) + 1, starts[index + 1] ?? end);
      return this.#summarise("segment", [], texts[index] ?? [], starts[index] ?? 0, to);
    });
    let parts: Part[] = [...first, ...made];
    while (parts.length > 1) {
      const groups = packed(parts, room);
      if (groups.length === parts.length) throw new Error("the segments' summaries are too large to merge");
      parts = await this.#each(groups, async (group) => {
        const [head, last] = [group[0] as Part, group.at(-1) as Part];
        return head === last ? head : this.#summarise("aggregate", group, [], head.from, last.to);
      });
    }
    return parts[0]?.points ?? [];
  }

  /** After a failure, joins the summaries that were paid for, without a model. The first gap is where to go on from. */
  salvage(): { points: Point[]; unreadFromId: string | undefined } {
    const { branch, end, count } = this.#assignment;
    const parts = [...this.#loose].sort((a, b) => a.from - b.from || a.to - b.to);
    const readTo = parts.reduce((to, part) => (part.from <= to ? Math.max(to, part.to) : to), 0);
    // The message at a gap may have had more passages in the segment that failed.
    const unreadAt = Math.max(this.#assignment.earlier?.end ?? 0, readTo - 1);
    const isAllRead = this.nodes.filter(({ kind }) => kind === "segment").length === this.#preparation.segments.length;
    const joined = withoutInventions(pointsInTurn(parts.toReversed().map(({ points }) => points)), this.#isInSource);
    this.unquoted += joined.unquoted;
    const children = parts.map(({ id }) => id);
    this.nodes.push({ id: checksum(children), kind: "aggregate", children, sources: sourcesOf(branch, 0, end) });
    const points = pointsWithin(joined.points, SUMMARY_TOKENS, count);
    return { points, unreadFromId: isAllRead ? undefined : branch.at(unreadAt).id };
  }

  async #summarise(kind: StoredNode["kind"], parts: Part[], pages: string[], from: number, to: number): Promise<Part> {
    const { branch, count } = this.#assignment;
    const { brief } = this.#preparation;
    const reply = await this.#summariser.complete(summaryRequest(brief, [...parts.map(({ text }) => text), ...pages]));
    const written = reply.cutShort ? reply.text.slice(0, Math.max(0, reply.text.lastIndexOf("\n"))) : reply.text;
    const repaired = withoutInventions(readPoints(written), this.#isInSource);
    const points = pointsWithin(repaired.points, brief.summaryTokens, count);
    if (points.length === 0)
      throw new Error(
        reply.text.trim() ? "the summariser's reply was not a summary" : "the summariser's reply was empty",
      );

    this.unquoted += repaired.unquoted;
    const node = { kind, children: parts.map(({ id }) => id), sources: sourcesOf(branch, from, to) };
    const text = textOfPoints(points);
    const id = checksum([JSON.stringify(node), text, ...pages]);
    this.#onProgress(this.nodes.push({ id, ...node, text }));
    const material = summaryAsMaterial(text);
    const made = { id, from, to, text: material, tokens: count(material), points };
    for (const part of parts) this.#loose.delete(part);
    this.#loose.add(made);
    return made;
  }

  /** Maps a few items at a time, in order. After a failure it starts no more, and lets those under way finish. */
  async #each<Item>(items: Item[], map: (item: Item, index: number) => Promise<Part>): Promise<Part[]> {
    const parts: Part[] = [];
    const waiting = [...items.entries()];
    const failures: unknown[] = [];
    const work = async (): Promise<void> => {
      for (let next = waiting.shift(); next && failures.length === 0; next = waiting.shift()) {
        parts[next[0]] = await map(next[1], next[0]);
      }
    };
    const workers = Array.from({ length: this.#summariser.concurrency }, work);
    await Promise.all(workers.map((worker) => worker.catch((error) => failures.push(error))));
    if (failures.length > 0) throw failures[0];
    return parts;
  }
}
