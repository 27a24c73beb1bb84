import { type ReactNode, useMemo } from "react";
import { Highlighted } from "./code.tsx";
import { lineDiff } from "./line-diff.ts";

const TAGS = { added: "ins", removed: "del", same: "span" } as const;

/** Each line is highlighted alone, which is only worth its cost on an edit of ordinary size. */
const MAX_HIGHLIGHTED_LINES = 300;

export function EditDiff({ before, after, language }: { before: string; after: string; language: string }): ReactNode {
  const lines = useMemo(() => lineDiff(before, after), [before, after]);
  return (
    <pre className="code-block edit-diff">
      {lines.map(({ change, text }, index) => {
        const Line = TAGS[change];
        return (
          <Line key={index}>
            <Highlighted code={text} language={lines.length > MAX_HIGHLIGHTED_LINES ? "" : language} />
          </Line>
        );
      })}
    </pre>
  );
}
