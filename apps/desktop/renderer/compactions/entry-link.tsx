import type { ComponentProps, ReactNode } from "react";
import type { Branch } from "../cost/call-link.tsx";
import { href } from "../routing/route.ts";

interface EntryLinkProps extends ComponentProps<"a"> {
  branch: Branch;
  entryId: string;
}

/** Leads to an entry in the transcript. */
export function EntryLink({ branch, entryId, ...props }: EntryLinkProps): ReactNode {
  return <a href={href({ screen: "session", ...branch, tab: "transcript", entry: entryId })} {...props} />;
}
