import { UNPRINTABLE } from "@plimsoll/engine/text/printable";

/** Prints a command's result: as JSON, or else as `forPeople` puts it. */
export function printResult<Result>(
  result: Result,
  json: boolean | undefined,
  forPeople: (result: Result) => string,
): void {
  console.log(json ? printableJson(result) : forPeople(result));
}

/** JSON escapes only the first 32 control characters. The rest are escaped here, which leaves the value the same. */
function printableJson(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(UNPRINTABLE, escaped);
}

/** Shows a line of progress on stderr where that is a terminal. Null clears it. */
export function showProgress(text: string | null): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text ?? ""}`);
}
