import type { ReactNode } from "react";
import { href, type SessionRoute } from "../routing/route.ts";

interface EntryLinkProps {
  route: SessionRoute;
  entryId: string;
  children: ReactNode;
}

/** Leads to an entry in the transcript. */
export function EntryLink({ route, entryId, children }: EntryLinkProps): ReactNode {
  return (
    <a className="link truncate" href={href({ ...route, tab: "transcript", entry: entryId })}>
      {children}
    </a>
  );
}
