import type { ReactNode } from "react";
import { useApi } from "../api/use-api.ts";
import { KindIcon } from "../components/kind-icon.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { formatCount } from "../format/numbers.ts";
import { href, type SessionRoute } from "../routing/route.ts";
import { callAtRow } from "../transcript/row-lookup.ts";

/** Somewhere to go from a request that matches nothing, such as the "ok" that many sessions end on. */
export function EarlierRequests({ route, call }: { route: SessionRoute; call: number }): ReactNode {
  const rows = useApi("transcript", { key: route.key, leafId: route.leaf }).data?.rows ?? [];
  const end = rows.findIndex((row) => row.call === call);
  const [, ...earlier] = [...rows.entries()].filter(([index, { kind }]) => index < end && kind === "user").reverse();
  if (earlier.length === 0) return null;
  return (
    <nav className="earlier-requests" aria-label="Earlier requests">
      <h2 className="ruled-title">Earlier requests</h2>
      <ShowMore rows={earlier} first={8}>
        {(shown) =>
          shown.map(([index, { entryId, label }]) => {
            const answeredAt = callAtRow(rows, index) ?? call;
            return (
              <a
                key={entryId}
                className="choice item-line"
                href={href({ ...route, call: answeredAt, entry: undefined })}
              >
                <KindIcon kind="user" />
                <span className="truncate item-label">{label}</span>
                <span className="number">Call {formatCount(answeredAt)}</span>
              </a>
            );
          })
        }
      </ShowMore>
    </nav>
  );
}
