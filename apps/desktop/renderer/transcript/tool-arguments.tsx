import type { Excerpt } from "@plimsoll/inspector/api/transcript-views";
import type { ReactNode } from "react";
import { Highlighted } from "./code.tsx";

/** A call's arguments by name, with text as it was meant rather than as JSON escapes it. */
export function ToolArguments({ json }: { json: Excerpt }): ReactNode {
  return (
    <dl className="tool-arguments">
      {namedValues(json.text).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {typeof value === "string" ? (
              <Highlighted code={value} language={name === "command" ? "bash" : ""} />
            ) : (
              <Highlighted code={JSON.stringify(value, null, 2)} language="json" />
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Arguments that were cut short are no longer JSON, and are shown as they came. */
function namedValues(json: string): [string, unknown][] {
  try {
    return Object.entries(JSON.parse(json));
  } catch {
    return [["arguments", json]];
  }
}
