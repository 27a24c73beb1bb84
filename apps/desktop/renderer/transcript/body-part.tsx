import type { BodyPart, ContentPart, Excerpt, RowKind, ToolCallView } from "@plimsoll/inspector/api/transcript-views";
import type { ReactNode } from "react";
import { Badge } from "../components/badge.tsx";
import { Omitted } from "../components/omitted.tsx";
import { countOf } from "../format/numbers.ts";
import { CodeBlock } from "./code.tsx";
import { EditDiff } from "./edit-diff.tsx";
import { Fold, type FoldState } from "./fold.tsx";
import { languageOfPath } from "./highlight.ts";
import { Markdown } from "./markdown.tsx";
import { describeSize, lineCount } from "./part-text.ts";
import { ToolArguments } from "./tool-arguments.tsx";

/** Edits up to this many lines, old and new together, are shown without being unfolded. */
const SMALL_EDIT_LINES = 40;
const PREVIEW_CHARACTERS = 240;

interface PartProps extends FoldState {
  part: BodyPart;
  kind: RowKind;
  /** The project's folder, which a path is shown within. */
  cwd: string;
}

export function Part({ part, kind, cwd, ...fold }: PartProps): ReactNode {
  switch (part.type) {
    case "toolCall":
      return <ToolCall call={part} cwd={cwd} {...fold} />;
    case "image":
      return <Output part={part} />;
    case "text":
      return kind === "shell" || kind === "toolResult" ? <Output part={part} /> : <Prose excerpt={part} kind={kind} />;
    case "thinking": {
      const summary = (
        <>
          <span className="truncate fold-name">Thinking</span>
          <span className="truncate faint">
            {!fold.open && part.text.slice(0, PREVIEW_CHARACTERS).replaceAll("**", "")}
          </span>
        </>
      );
      return (
        <Fold summary={summary} {...fold}>
          <div className="thinking">
            <Prose excerpt={part} kind={kind} />
          </div>
        </Fold>
      );
    }
    case "data":
      return (
        <Fold summary={<span className="truncate">{part.heading}</span>} {...fold}>
          <Code excerpt={part} language={part.text.startsWith("{") ? "json" : ""} />
        </Fold>
      );
  }
}

/** Users paste logs and code, which Markdown would run together, so their text is shown as typed. */
function Prose({ excerpt: { text, omittedCharacters }, kind }: { excerpt: Excerpt; kind: RowKind }): ReactNode {
  return (
    <>
      {kind === "user" || kind === "system" ? <div className="plain-text">{text}</div> : <Markdown text={text} />}
      <Omitted characters={omittedCharacters} />
    </>
  );
}

function Code({ excerpt, language }: { excerpt: Excerpt; language?: string }): ReactNode {
  return (
    <>
      {excerpt.text !== "" && <CodeBlock code={excerpt.text} language={language} />}
      <Omitted characters={excerpt.omittedCharacters} />
    </>
  );
}

function Output({ part, language }: { part: ContentPart; language?: string }): ReactNode {
  if (part.type === "image") return <img className="row-image" src={part.dataUrl} alt="Attached to this message" />;
  return (
    <>
      {part.type === "data" && <p className="omitted faint">{part.heading}</p>}
      <Code excerpt={part} language={part.type === "text" ? language : ""} />
    </>
  );
}

function ToolCall({ call, cwd, ...fold }: FoldState & { call: ToolCallView; cwd: string }): ReactNode {
  const { name, subject, path, edits, written, result } = call;
  const language = languageOfPath(path ?? "");
  const editedLines = edits.reduce((sum, edit) => sum + lineCount(edit.oldText.text) + lineCount(edit.newText.text), 0);
  const diffs = edits.map(({ oldText, newText }, place) => (
    <div key={place}>
      <EditDiff before={oldText.text} after={newText.text} language={language} />
      <Omitted characters={oldText.omittedCharacters + newText.omittedCharacters} />
    </div>
  ));
  const small = edits.length > 0 && editedLines <= SMALL_EDIT_LINES && !result?.isError;
  const summary = (
    <>
      <span className="truncate fold-name">{name || "unnamed tool"}</span>
      <code className="truncate">{cwd && subject.startsWith(`${cwd}/`) ? subject.slice(cwd.length + 1) : subject}</code>
      {result?.isError && <Badge tone="danger">failed</Badge>}
      <span className="fold-size number faint">{sizeOf(call)}</span>
    </>
  );
  return (
    <Fold summary={summary} preview={small && diffs} {...fold}>
      <ToolArguments json={call.arguments} />
      <Omitted characters={call.arguments.omittedCharacters} />
      {!small && diffs}
      {written && <Code excerpt={written} language={language} />}
      {result && (
        <div className="tool-result" data-entry={result.entryId} data-failed={result.isError}>
          {result.parts.map((part, place) => (
            <Output key={place} part={part} language={name === "read" && !result.isError ? language : ""} />
          ))}
        </div>
      )}
    </Fold>
  );
}

function sizeOf({ edits, written, result }: ToolCallView): string {
  if (!result) return "no result";
  if (edits.length > 0) return countOf(edits.length, "edit");
  return describeSize(written ? [{ type: "text", ...written }] : result.parts);
}
