import { boundary } from "../fold/excerpt.ts";
import { type Branch, handleOf } from "../history/branch.ts";
import { textOf } from "../history/message.ts";
import { argumentValues, headingAt, isRecallable } from "./originals.ts";
import type { Passage } from "./pages.ts";
import { rank } from "./ranking.ts";
import { isRecallTool } from "./tools.ts";

const MOST_HITS = 40;
const SNIPPET = { before: 250, after: 650 };

interface Document {
  heading: string;
  text: string;
}

/** An excerpt of each message that best matches a query. Text that stands in the history twice is shown once. */
export function searchHistory(branch: Branch, query: string): Passage[] {
  const documents = branch.messages.flatMap((_, at) => documentsAt(branch, at));
  const passages = new Map<string, Passage>();
  for (const { index, offset } of rank(
    documents.map(({ text }) => text),
    query,
  )) {
    const { heading, text } = documents[index] as Document;
    const snippet = snippetAt(text, offset);
    const remark = snippet.length < text.length ? ` (excerpt of ${text.length} characters)` : "";
    if (!passages.has(snippet)) passages.set(snippet, { heading: heading + remark, text: snippet });
    if (passages.size === MOST_HITS) break;
  }
  return [...passages.values()];
}

/** A call's arguments go under its result's handle, which is the one that reads them. */
function documentsAt(branch: Branch, at: number): Document[] {
  const message = branch.at(at);
  if (!isRecallable(branch, at) || (message.role === "toolResult" && isRecallTool(message.toolName))) return [];
  const said = { heading: headingAt(branch, at), text: textOf(message) };
  const call = branch.exchangeAt(at)?.call;
  if (!call) return [said];
  const values = argumentValues(call.arguments).map(
    ([name, text]) => `${name}:${text.includes("\n") ? "\n" : " "}${text}`,
  );
  return [{ heading: `${handleOf(at)} You called ${call.name} with`, text: values.join("\n") }, said];
}

/** Whole lines around an offset, unless they are very long. */
function snippetAt(text: string, offset: number): string {
  if (text.length <= SNIPPET.before + SNIPPET.after) return text;
  const [from, to] = [Math.max(0, offset - SNIPPET.before), offset + SNIPPET.after];
  const firstFeed = text.indexOf("\n", from);
  const lastFeed = text.lastIndexOf("\n", to);
  return text.slice(
    from > 0 && firstFeed >= 0 && firstFeed < offset ? firstFeed + 1 : boundary(text, from),
    to < text.length && lastFeed > offset ? lastFeed : boundary(text, to),
  );
}
