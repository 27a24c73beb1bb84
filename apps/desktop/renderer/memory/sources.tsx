import type { SessionName, SourceView } from "@plimsoll/inspector/memory/memory-views";
import type { ReactNode } from "react";
import { href } from "../routing/route.ts";

const ORIGINS: Record<SourceView["via"], string> = {
  command: "You stored it with /context",
  tool: "You said it",
  inspector: "You wrote it here",
  cli: "You wrote it on the command line",
  reflection: "From reflection",
  ds4: "Stored by DS4",
  migration: "Migrated from Whale Soul",
};

/** Leads to the transcript, at an entry if one is known. */
export function SessionLink({ session, entryId }: { session: SessionName; entryId?: string | null }): ReactNode {
  const { key, title } = session;
  if (key === null) return `${title}, which is not listed`;
  const entry = entryId ?? undefined;
  return (
    <a className="link" href={href({ screen: "session", key, tab: "transcript", leaf: entry, entry })}>
      {title}
    </a>
  );
}

function originOf({ via, speaker }: SourceView): string {
  if (speaker === "agent") return via === "migration" ? "Whale Soul’s model wrote" : "The agent wrote it";
  if (via === "reflection" && speaker === "user") return ORIGINS.tool;
  return via === "tool" && speaker !== "user" ? "Stored by the model" : ORIGINS[via];
}

export function Sources({ sources }: { sources: SourceView[] }): ReactNode {
  return [...new Map(sources.map((source) => [JSON.stringify(source), source]))].map(([key, source]) => (
    <div key={key} className="memory-source">
      {originOf(source)}
      {source.session && (
        <>
          {" in "}
          <SessionLink session={source.session} entryId={source.entryId} />
        </>
      )}
      {source.quote && <blockquote className="memory-quote">{source.quote}</blockquote>}
    </div>
  ));
}
