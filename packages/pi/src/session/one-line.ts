const LINE_LENGTH = 140;

/** White space and control characters, but for the single spaces that need no replacing. */
const NOT_ONE_SPACE = /[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu;

/** The opening of a text on one line. It is a copy: a slice would keep the whole of a large text in memory. */
export function oneLine(text: string, length = LINE_LENGTH): string {
  if (text === "") return "";
  const opening = text.trimStart().slice(0, length * 3);
  const line = opening.replace(NOT_ONE_SPACE, " ").trim();
  const cut = line.length > length ? `${line.slice(0, length - 1).replace(/\p{Cs}$/u, "")}…` : line;
  return Buffer.from(cut).toString();
}
