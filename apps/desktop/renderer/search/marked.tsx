import type { ReactNode } from "react";
import { snippetPieces } from "./snippet.ts";

interface MarkedProps {
  snippet: string;
  matches: readonly [number, number][];
  /** How many characters to keep before the first match. */
  lead?: number;
}

export function Marked({ snippet, matches, lead }: MarkedProps): ReactNode {
  return snippetPieces(snippet, matches, lead).map(({ start, text, matched }) =>
    matched ? <mark key={start}>{text}</mark> : text,
  );
}
