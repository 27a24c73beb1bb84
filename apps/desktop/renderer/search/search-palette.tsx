import "./search-palette.css";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { useApi } from "../api/use-api.ts";
import { useUntilWhole } from "../api/use-until-whole.ts";
import { SegmentedControl } from "../components/segmented-control.tsx";
import { useSettled } from "../components/use-settled.ts";
import { formatShare } from "../format/numbers.ts";
import { setSearchOpen, useSearchOpen } from "../frame/search-state.ts";
import { useOpenSessionKey } from "../routing/router.ts";
import { hitKey, SearchResults } from "./search-results.tsx";

const HIT_LIMIT = 50;
const REACHES = [
  { value: "all", label: "All sessions" },
  { value: "open", label: "This session" },
] as const;

export function SearchPalette(): ReactNode {
  // Kept while the palette is closed, so that the next hit is two keys away.
  const [text, setText] = useState("");
  return useSearchOpen() && <Palette text={text} onText={setText} />;
}

/** A native dialog, because cmdk's own injects a style sheet that the content security policy refuses. */
function Palette({ text, onText }: { text: string; onText(text: string): void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    input.current?.select();
  }, []);

  const openKey = useOpenSessionKey();
  const [reach, setReach] = useState<"all" | "open">("all");
  const key = reach === "open" && openKey ? openKey : undefined;
  const words = text.trim();
  const asked = useSettled(words);
  const search = useApi(
    "search",
    { text: asked, key, limit: HIT_LIMIT },
    { enabled: asked !== "", keepPrevious: true },
  );
  // The matches of words come at once, and stand until those by meaning do.
  const hybrid = useApi(
    "hybridSearch",
    { text: asked, of: key ?? "", limit: HIT_LIMIT },
    { enabled: asked !== "" && key !== undefined },
  );
  useUntilWhole(hybrid);
  const hits = words === "" ? [] : (hybrid.data?.hits ?? search.data ?? []);
  const isAwaited = search.isPending || search.isPlaceholderData || (hits.length === 0 && hybrid.isLoading);
  const searching = words !== "" && (words !== asked || isAwaited);

  /** Closing gives the focus back. Its event comes late, and would undo a quick reopening if it were waited for. */
  function close(): void {
    dialog.current?.close();
    setSearchOpen(false);
  }

  function switchReach(event: KeyboardEvent): void {
    if (event.key !== "Tab" || !openKey) return;
    event.preventDefault();
    setReach(reach === "all" ? "open" : "all");
  }

  return (
    <dialog
      ref={dialog}
      className="floating search-palette"
      aria-label="Search"
      onClose={() => setSearchOpen(false)}
      onPointerDown={(event) => event.target === dialog.current && close()}
    >
      <Command label="Search" shouldFilter={false} vimBindings={false} loop>
        <div className="search-field">
          <Search />
          <Command.Input
            ref={input}
            value={text}
            onValueChange={onText}
            onKeyDown={switchReach}
            placeholder="Search messages, tool output and titles"
          />
          {openKey && (
            <SegmentedControl
              label="Where to search"
              value={reach}
              options={REACHES}
              onChange={(value) => {
                setReach(value);
                input.current?.focus();
              }}
            />
          )}
        </div>
        <SearchResults
          // A new best hit makes a new list, which starts at its top.
          key={hits[0] && hitKey(hits[0])}
          words={words}
          hits={hits}
          withPlaces={key === undefined}
          searching={searching}
          error={words === "" ? null : search.error}
          onChoose={close}
        />
      </Command>
      <footer>
        <span role="status">
          {hybrid.data?.notice ?? <Progress hits={words === "" || searching ? null : hits.length} />}
        </span>
        <kbd>↑↓</kbd> move <kbd>Enter</kbd> open
        {openKey && (
          <>
            <kbd>Tab</kbd> where
          </>
        )}
        <kbd>Esc</kbd> close
      </footer>
    </dialog>
  );
}

function Progress({ hits }: { hits: number | null }): ReactNode {
  const indexing = useApi("status", {}).data?.indexing;
  if (indexing) {
    const share = indexing.phase === "text" ? formatShare(indexing.done, indexing.total) : "0%";
    return <span className="search-indexing">Still indexing ({share}): some matches may be missing</span>;
  }
  if (!hits) return null;
  if (hits === HIT_LIMIT) return `The first ${HIT_LIMIT} matches; add a word to narrow them`;
  return hits === 1 ? "1 match" : `${hits} matches`;
}
