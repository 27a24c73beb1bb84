/** What the transcript queries return. A row is one entry, except that a tool's result is shown with its call. */

export type RowKind =
  | "system"
  | "user"
  | "assistant"
  /** A result whose call is not on the branch. */
  | "toolResult"
  | "shell"
  | "extension"
  | "compaction"
  | "branchSummary"
  /** A change of model, thinking level, name or label, a context edit, extra spend, or an extension's data. */
  | "event"
  /** An entry type or role that Plimsoll does not know. */
  | "unknown";

export interface TranscriptRow {
  entryId: string;
  kind: RowKind;
  time: number;
  /** One line: the opening of a message, or the whole of an event, such as "Model: anthropic/claude-opus-4-5". */
  label: string;
  /** The number of the call that an assistant row ended. */
  call: number | null;
  /** The results shown within this row. A link to one of them leads here. */
  resultIds: string[];
}

export interface TranscriptView {
  leafId: string | null;
  rows: TranscriptRow[];
}

/** Text from a session. A huge one is cut, and says by how much. */
export interface Excerpt {
  text: string;
  omittedCharacters: number;
}

export type ContentPart =
  | ({ type: "text" } & Excerpt)
  /** PNG, JPEG, GIF or WebP. Any other image becomes a `data` part that says so. */
  | { type: "image"; dataUrl: string }
  /** Shown as it is, under a heading: a prompt section, a tool definition, an unknown block or unknown fields. */
  | ({ type: "data"; heading: string } & Excerpt);

export interface ToolResultView {
  entryId: string;
  isError: boolean;
  parts: ContentPart[];
}

export interface ToolCallView {
  type: "toolCall";
  name: string;
  /** The path, command or pattern, on one line; empty if there is none. */
  subject: string;
  path: string | null;
  /** Indented JSON, without what `edits` and `written` show. */
  arguments: Excerpt;
  /** From `oldText`/`newText` or `edits[]`. */
  edits: { oldText: Excerpt; newText: Excerpt }[];
  /** The content of a `write`. */
  written: Excerpt | null;
  /** Null for a call that got none on this branch. */
  result: ToolResultView | null;
}

export type BodyPart = ContentPart | ({ type: "thinking" } & Excerpt) | ToolCallView;

export interface RowBody {
  entryId: string;
  parts: BodyPart[];
  /** On assistant rows. */
  reply: {
    model: string;
    promptTokens: number;
    outputTokens: number;
    cost: number;
    outcome: "complete" | "error" | "aborted";
    errorMessage: string | null;
  } | null;
  /** Short remarks, such as that Pi never sent this entry, or that the file is damaged just before it. */
  notices: string[];
}
