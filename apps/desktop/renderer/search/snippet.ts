export interface SnippetPiece {
  start: number;
  text: string;
  matched: boolean;
}

/** Characters kept before the first match, so that it is within the lines shown. */
const LEAD = 70;

/** Cuts a snippet at its matches. The pieces are text, so nothing in a session can become markup. */
export function snippetPieces(snippet: string, matches: readonly [number, number][], most = LEAD): SnippetPiece[] {
  const pieces: SnippetPiece[] = [];
  let start = 0;
  function takeUntil(end: number, matched: boolean): void {
    if (end <= start) return;
    pieces.push({ start, text: snippet.slice(start, end), matched });
    start = end;
  }
  for (const [from, to] of matches) {
    takeUntil(from, false);
    takeUntil(to, true);
  }
  takeUntil(snippet.length, false);
  const [lead] = pieces;
  if (lead && pieces.length > 1 && !lead.matched && lead.text.length > most) {
    lead.text = `…${[...lead.text].slice(-most).join("")}`;
  }
  return pieces;
}
