import type { ReactNode } from "react";
import { useApi } from "../api/use-api.ts";
import { Notice } from "../components/states.tsx";
import { formatShare } from "../format/numbers.ts";

const PHASE_LABELS = { listing: "Reading sessions", text: "Indexing for search" };

/** Progress and faults of the work in the background. */
export function LibraryStatus(): ReactNode {
  const { data, error } = useApi("status", {});
  const fault = error?.message ?? data?.error;
  const indexing = error ? null : data?.indexing;
  if (!fault && !indexing) return null;
  return (
    <div className="library-status">
      {fault && <Notice tone="danger">{fault}</Notice>}
      {indexing && (
        <label>
          {PHASE_LABELS[indexing.phase]}
          <span className="number">{formatShare(indexing.done, indexing.total)}</span>
          <progress value={indexing.done} max={indexing.total} />
        </label>
      )}
    </div>
  );
}
