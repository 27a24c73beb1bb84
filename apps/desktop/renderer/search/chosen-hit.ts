import type { SearchHit } from "@plimsoll/inspector/api/library-views";
import { create } from "zustand";
import { navigate } from "../routing/router.ts";

export interface ChosenHit {
  entryId: string;
  /** The text that matched, as the entry spells it. */
  words: string[];
}

/** The search hit that was last opened, for the transcript to mark. */
export const useChosenHit = create<ChosenHit | null>(() => null);

export function openHit({ sessionKey, entryId, snippet, matches }: SearchHit): void {
  const words = new Set(matches.map(([start, end]) => snippet.slice(start, end)));
  useChosenHit.setState({ entryId, words: [...words] }, true);
  navigate({ screen: "session", key: sessionKey, tab: "transcript", leaf: entryId, entry: entryId });
}
