const LINE_LENGTH = 140;

/** The opening of a text on one line. It is a copy: a slice would keep the whole of a large text in memory. */
export function oneLine(text: string, length = LINE_LENGTH): string {
  const opening = text.trimStart().slice(0, length * 3);
  const line = opening.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const cut = line.length > length ? `${line.slice(0, length - 1).replace(/\p{Cs}$/u, "")}…` : line;
  return Buffer.from(cut).toString();
}
