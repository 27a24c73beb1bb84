const LINE_LENGTH = 140;

/** The opening of a text on one line. It is a copy: a slice would keep the whole of a large text in memory. */
export function oneLine(text: string): string {
  const opening = text.trimStart().slice(0, LINE_LENGTH * 3);
  const line = opening.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const cut = line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH - 1).replace(/\p{Cs}$/u, "")}…` : line;
  return Buffer.from(cut).toString();
}
