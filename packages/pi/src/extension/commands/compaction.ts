import { cutOf } from "@plimsoll/core/compaction/earlier-summary";
import type { Compaction, SummaryGraph } from "@plimsoll/core/compaction/graph";
import { idleCut, type Need } from "@plimsoll/core/compaction/need";
import { prepare } from "@plimsoll/core/compaction/preparation";
import { type Branch, handleOf } from "@plimsoll/core/history/branch";
import { counted, dollars, whole } from "@plimsoll/core/usage/figures";
import { assignmentOf, counterFor, graphOf, growthOf, summariserModel } from "../compaction/assignment.ts";
import { readingFor } from "../compaction/reading.ts";
import type { LiveSession } from "../live-session.ts";
import { modelOf } from "../pi-adapter.ts";
import { facts, type Lines, type Subcommand } from "./subcommand.ts";

const NEEDS: Record<Need, string> = {
  slow: "due: the history is long enough to slow Pi",
  outgrown: "due: a fold no longer keeps all that you typed",
};

const REASONS = { manual: "on request", overflow: "after an overflow", idle: "while idle" };

export const compaction: Subcommand = {
  summary: "Who compacts, and how the last compaction went",
  usage: "[cancel]",
  choices: ["cancel"],
  async run({ session, words }): Promise<Lines> {
    const { coordinator } = session;
    if (words.join(" ") === "cancel") {
      if (!coordinator?.run) return ["No summary is being written."];
      coordinator.cancel();
      return ["The summary was cancelled. Nothing was compacted."];
    }
    if (words.length > 0) throw new Error("Usage: /context compaction [cancel]");
    const whyOff = whyOffIn(session);
    if (whyOff || !coordinator) return ["Pi compacts by itself.", "", "enabled: false", `reason: ${whyOff}`];
    const [model, need, last] = [
      await summariserModel(session),
      coordinator.need(),
      graphOf(session).compactions.at(-1),
    ];
    const branch = session.managed.planner.branch();
    return [
      "Plimsoll writes this session's summaries.",
      "",
      "enabled: true",
      ...facts([
        ["Summariser", typeof model === "object" ? modelOf(model).key : `none${model ? `: ${model}` : ""}`],
        ["Uncompacted", counted(branch.length - cutOf(branch, branch.compactionAt), "message")],
        ["While idle", coordinator.mayAsk() ? (need ? NEEDS[need] : "not needed") : "turned off"],
        ["Now", coordinator.run && (coordinator.run.progress || "a summary is ready, and waits for Pi to be idle")],
        ["Last", last ? describe(last) : "none on this branch"],
      ]),
    ];
  },
};

export const compactPreview: Subcommand = {
  summary: "What /compact would read and cost",
  async run({ session }): Promise<Lines> {
    const whyOff = whyOffIn(session);
    if (whyOff) return [`Pi would write the summary itself. ${whyOff}`];
    const growth = growthOf(session);
    const { branch } = growth;
    const end = idleCut(growth);
    if (end <= cutOf(branch, branch.compactionAt)) return ["There is too little to compact."];
    const scope = `/compact would replace about ${counted(end, "message")} and keep ${whole(branch.length - end)}`;
    const piModel = await summariserModel(session);
    if (typeof piModel !== "object") return [`${scope}, without a model${piModel ? `: ${piModel}` : ""}.`];
    const model = modelOf(piModel);
    const assignment = assignmentOf(session, { reason: "manual", end }, model, readingFor(session, piModel));
    const preparation = prepare(assignment);
    if (typeof preparation === "string") return [`${scope}, without a model: ${preparation}.`];
    const { calls, inputTokens, segments, isDirect, shortened, omitted, brief } = preparation;
    const cost = (inputTokens * model.prices.input + calls * brief.summaryTokens * model.prices.output) / 1e6;
    const from = assignment.earlier?.end ?? 0;
    return [
      `${scope}. Nothing has been sent.`,
      "",
      ...facts([
        ["Summariser", model.key],
        ["Reads", `${assignment.earlier ? "the last summary, and " : ""}${handleOf(from)} to ${handleOf(end - 1)}`],
        ["Calls", isDirect ? "1" : `about ${calls}: ${counted(segments.length, "segment")}, then merged`],
        ["Input", `${whole(inputTokens)} tokens (estimated)`],
        ["Cost", cost > 0 && `${dollars(cost)} (estimated)`],
        ["Shortened", shortened > 0 && counted(shortened, "long text")],
        ["Left out", omitted > 0 && counted(omitted, "old text")],
      ]),
    ];
  },
};

export const summaries: Subcommand = {
  summary: "The graph of summaries on this branch",
  usage: "[ID]",
  run({ session, words: [prefix] }): Lines {
    const graph = graphOf(session);
    if (prefix) return [textOfNode(graph, prefix)];
    if (graph.compactions.length === 0) return ["This branch has not been compacted."];
    const [branch, count] = [session.managed.planner.branch(), counterFor(session, session.adapter.currentModel())];
    const nodes = [...graph.nodes.values()];
    const lines = graph.compactions.flatMap((entry, index) => [
      "",
      `${index + 1}. ${describe(entry)}`,
      ...nodes
        .filter(({ entryId }) => entryId === entry.entryId)
        .map(({ id, kind, level, sources, children, text }) => {
          const from = children.length > 0 ? `, from ${children.map(shortId).join(" ")}` : "";
          const span = sources ? `${handleIn(branch, sources.firstId)} to ${handleIn(branch, sources.lastId)}, ` : "";
          return `   ${shortId(id)}  ${kind.padEnd(9)}  level ${level}, ${span}${counted(count(text), "token")}${from}`;
        }),
    ]);
    return [
      `${counted(graph.compactions.length, "compaction")} with ${counted(nodes.length, "summary", "summaries")}. /context summaries ID shows one.`,
      ...lines,
      ...graph.problems.map(({ entryId, message }) => `Entry ${entryId}: ${message}`),
    ];
  },
};

function whyOffIn(session: LiveSession): string | undefined {
  return session.incompatibility ?? session.coordinator?.whyOff();
}

function describe(entry: Compaction): string {
  if (entry.origin !== "plimsoll") return entry.origin === "ds4" ? "by DS4" : "by Pi or another extension";
  const { method, model, reason, calls, cost, failure, unquoted, withheld } = entry.run;
  return [
    `${REASONS[reason]}, ${method === "model" ? `by ${model}` : "without a model"}`,
    failure && `${method === "model" ? "only in part, " : ""}because ${failure}`,
    calls > 0 && counted(calls, "call"),
    cost && dollars(cost),
    withheld && `without ${withheld.join(" or ")} text`,
    unquoted > 0 && `${counted(unquoted, "value")} not in the source`,
  ]
    .filter(Boolean)
    .join(", ");
}

function textOfNode({ nodes }: SummaryGraph, prefix: string): string {
  const [node, other] = [...nodes.values()].filter(({ id }) => id.startsWith(prefix));
  if (!node || other) throw new Error(`${node ? "More than one" : "No"} summary's id starts with ${prefix}.`);
  return node.text;
}

function shortId(id: string): string {
  return id.slice(0, 8);
}

function handleIn(branch: Branch, id: string): string {
  const at = branch.positionOf(id);
  return at === undefined ? id : handleOf(at);
}
