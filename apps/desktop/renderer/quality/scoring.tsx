import "./quality.css";
import { Gauge } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Job, type JobInput, useJob } from "../api/use-job.ts";
import { Button } from "../components/button.tsx";
import { EmptyState, ErrorState } from "../components/states.tsx";
import { formatCount } from "../format/numbers.ts";

type ScoringName = "quality" | "qualityCurve" | "qualityMisses";
type Answer<Name extends ScoringName> = NonNullable<Job<Name>["query"]["data"]>;

interface ScoringProps<Name extends ScoringName> {
  job: StoppableJob<Name>;
  children(answer: Answer<Name>): ReactNode;
}

interface StoppableJob<Name extends ScoringName> extends Job<Name> {
  /** Undefined until there is one for this very input. */
  answer: Answer<Name> | undefined;
  isStopped: boolean;
  setStopped(stopped: boolean): void;
}

/** A job that the user can cancel. It stays so until they resume it or ask for something else. */
export function useScoring<Name extends ScoringName>(
  name: Name,
  input: JobInput<Name> | undefined,
): StoppableJob<Name> {
  const [stoppedAt, setStoppedAt] = useState<string>();
  const asked = JSON.stringify(input ?? null);
  const isStopped = stoppedAt === asked;
  const job = useJob(name, isStopped ? undefined : input);
  const answer = job.query.isPlaceholderData || job.query.error ? undefined : job.query.data;
  return { ...job, answer, isStopped, setStopped: (stopped) => setStoppedAt(stopped ? asked : undefined) };
}

/** A job's answer, or how far it has come. */
export function Scoring<Name extends ScoringName>({ job, children }: ScoringProps<Name>): ReactNode {
  const { query, progress, answer, isStopped, setStopped } = job;
  if (answer) return children(answer);
  if (query.error) return <ErrorState error={query.error} onRetry={() => query.refetch()} />;
  const isCounted = progress !== null && progress.total > 0;
  // One button for both, so that it keeps the focus.
  const action = <Button onClick={() => setStopped(!isStopped)}>{isStopped ? "Resume" : "Cancel"}</Button>;
  return (
    <EmptyState icon={Gauge} title={isStopped ? "Scoring was cancelled" : "Scoring…"} action={action}>
      {isStopped ? (
        "Sessions that were finished are kept."
      ) : (
        <span className="quality-progress">
          <progress
            aria-label="Calls scored"
            value={isCounted ? progress.done : undefined}
            max={progress?.total || 1}
          />
          <span className="number">
            {isCounted
              ? `${formatCount(progress.done)} of ${formatCount(progress.total)} calls`
              : "No model is called."}
          </span>
        </span>
      )}
    </EmptyState>
  );
}
