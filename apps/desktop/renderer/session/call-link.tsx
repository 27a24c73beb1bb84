import type { ReactNode } from "react";
import { formatCount } from "../format/numbers.ts";
import { href, type SessionRoute } from "../routing/route.ts";

export type Branch = Pick<SessionRoute, "key" | "leaf">;

/** Leads to what a call held. */
export function CallLink({ branch: { key, leaf }, call }: { branch: Branch; call: number }): ReactNode {
  return (
    <a className="link number" href={href({ screen: "session", key, leaf, call })}>
      Call {formatCount(call)}
    </a>
  );
}
