import type { ReactNode } from "react";
import type { Job } from "../api/use-job.ts";
import { Button } from "../components/button.tsx";
import { formatCount } from "../format/numbers.ts";
import { choose } from "../routing/router.ts";

/** The replay's answer, or how far it has come. */
export function ReplayStatus({ job: { query, progress } }: { job: Job<"replay"> }): ReactNode {
  if (query.error) return "This could not be replayed.";
  const headline = query.isPlaceholderData ? undefined : query.data?.output.headline;
  if (headline) return <span className="replay-answer">{headline}</span>;
  return (
    <span className="replay-progress">
      Replaying…
      {progress && progress.total > 0 && (
        <>
          <progress aria-label="Calls replayed" value={progress.done} max={progress.total} />
          <span className="number muted">
            {formatCount(progress.done)} of {formatCount(progress.total)} calls
          </span>
        </>
      )}
      <Button variant="quiet" onClick={() => choose({ view: undefined })}>
        Cancel
      </Button>
    </span>
  );
}
