import type { ContentKind } from "@plimsoll/core/history/content-kind";
import type { SearchHit } from "@plimsoll/inspector/api/library-views";
import { Command } from "cmdk";
import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "../api/use-api.ts";
import { Notice } from "../components/states.tsx";
import { Swatch } from "../components/swatch.tsx";
import { projectName } from "../format/names.ts";
import { formatAgo } from "../format/time.ts";
import { PLACES } from "../frame/sidebar.tsx";
import type { Route } from "../routing/route.ts";
import { navigate } from "../routing/router.ts";
import { kindColor } from "../theme/kinds.ts";
import { openHit } from "./chosen-hit.ts";
import { Marked } from "./marked.tsx";

const SESSIONS_SHOWN = 4;
const ROLES = new Map<string, { label: string; kind: ContentKind }>([
  ["system", { label: "System prompt", kind: "system" }],
  ["user", { label: "User", kind: "user" }],
  ["assistant", { label: "Assistant", kind: "assistant" }],
  ["toolResult", { label: "Tool result", kind: "toolResult" }],
  ["bashExecution", { label: "Shell", kind: "user" }],
  ["compaction", { label: "Compaction", kind: "summary" }],
  ["branch_summary", { label: "Branch summary", kind: "summary" }],
  ["custom", { label: "Extension", kind: "other" }],
  ["custom_message", { label: "Extension", kind: "other" }],
  ["session_info", { label: "Session name", kind: "other" }],
]);

interface SearchResultsProps {
  words: string;
  hits: SearchHit[];
  /** Whether to offer screens and sessions as well as text. */
  withPlaces: boolean;
  searching: boolean;
  error: Error | null;
  onChoose(): void;
}

export function SearchResults({ words, hits, withPlaces, searching, error, onChoose }: SearchResultsProps): ReactNode {
  const wanted = words.toLowerCase().split(/\s+/);
  const named = (name: string): boolean => withPlaces && wanted.every((word) => name.toLowerCase().includes(word));
  const places = PLACES.filter(({ label }) => named(label));
  const sessions = (useApi("sessions", {}).data ?? [])
    .filter(({ title }) => named(title))
    .sort((a, b) => b.updatedAt - a.updatedAt)
    .slice(0, SESSIONS_SHOWN);

  function go(route: Route): void {
    onChoose();
    navigate(route);
  }

  const nothing = !error && places.length + sessions.length + hits.length === 0;
  return (
    <>
      {error && <Notice tone="danger">{error.message}</Notice>}
      {nothing && (
        <p className="search-nothing muted">
          {words === "" ? "Type to search this session." : searching ? "Searching…" : `Nothing matches “${words}”.`}
        </p>
      )}
      <Command.List label="Results" hidden={nothing} aria-busy={searching}>
        {sessions.length > 0 && (
          <Command.Group heading={words === "" ? "Recent sessions" : "Sessions"}>
            {sessions.map(({ key, title, cwd, updatedAt }) => (
              <Command.Item key={key} value={`session ${key}`} onSelect={() => go({ screen: "session", key })}>
                <MessagesSquare />
                <span className="truncate">{title}</span>
                <span className="search-aside">
                  {projectName(cwd)} · {formatAgo(updatedAt, Date.now())}
                </span>
              </Command.Item>
            ))}
          </Command.Group>
        )}
        {places.length > 0 && (
          <Command.Group heading="Screens">
            {places.map(({ route, label, icon: Icon }) => (
              <Command.Item key={label} value={`screen ${label}`} onSelect={() => go(route)}>
                <Icon />
                {label}
              </Command.Item>
            ))}
          </Command.Group>
        )}
        {hits.length > 0 && (
          <Command.Group heading="In the text">
            {hits.map((hit) => (
              <Hit key={hitKey(hit)} hit={hit} stale={searching} onChoose={onChoose} />
            ))}
          </Command.Group>
        )}
      </Command.List>
    </>
  );
}

export function hitKey({ sessionKey, entryId }: SearchHit): string {
  return `hit ${sessionKey} ${entryId}`;
}

function Hit({ hit, stale, onChoose }: { hit: SearchHit; stale: boolean; onChoose(): void }): ReactNode {
  const { label, kind } = ROLES.get(hit.role) ?? { label: hit.role.replaceAll("_", " "), kind: "other" };
  function open(): void {
    // Enter straight after typing must not open a hit of the query before.
    if (stale) return;
    onChoose();
    openHit(hit);
  }
  return (
    <Command.Item className="search-hit" value={hitKey(hit)} onSelect={open}>
      <Swatch color={kindColor(kind)} />
      <span className="truncate muted">{hit.sessionTitle}</span>
      <span className="search-aside">{label}</span>
      <p className="two-lines">
        <Marked snippet={hit.snippet} matches={hit.matches} />
      </p>
    </Command.Item>
  );
}
