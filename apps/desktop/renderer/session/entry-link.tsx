import type { ComponentProps, ReactNode } from "react";
import { href } from "../routing/route.ts";
import type { Branch } from "./call-link.tsx";

interface EntryLinkProps extends ComponentProps<"a"> {
  /** A whole route keeps its call and its replay. */
  from: Branch;
  entryId: string;
}

/** Leads to an entry in the transcript. */
export function EntryLink({ from, entryId, ...props }: EntryLinkProps): ReactNode {
  return (
    <a
      className="link truncate"
      href={href({ screen: "session", ...from, tab: "transcript", entry: entryId })}
      {...props}
    />
  );
}
