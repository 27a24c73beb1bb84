import "./semantic-panel.css";
import type { SemanticStatus } from "@plimsoll/inspector/semantic/semantic-status";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { callApi } from "../api/client.ts";
import { Button } from "../components/button.tsx";
import { Notice } from "../components/states.tsx";
import { countOf } from "../format/numbers.ts";
import { type SectionProps, SettingsSection } from "./settings-section.tsx";

const FOLLOW_MS = { working: 300, otherwise: 1500 };

export function SemanticPanel({ title, settings, projectKey }: SectionProps): ReactNode {
  const { data, error, refetch } = useQuery({
    queryKey: ["semantic"],
    queryFn: () => callApi("semantic", {}),
    refetchInterval: ({ state }) => (state.data?.state.endsWith("ing") ? FOLLOW_MS.working : FOLLOW_MS.otherwise),
  });
  const status: SemanticStatus | undefined = error ? { state: "failed", message: error.message } : data;
  // A refusal to retry shows again in the status that follows.
  const retry = (): Promise<unknown> =>
    callApi("semantic", { retry: true }).then(
      () => refetch(),
      () => refetch(),
    );
  return (
    <SettingsSection title={title} settings={settings} projectKey={projectKey}>
      <div className="semantic-status">{status && <Status status={status} onRetry={retry} />}</div>
    </SettingsSection>
  );
}

function Status({ status, onRetry }: { status: SemanticStatus; onRetry(): void }): ReactNode {
  switch (status.state) {
    case "off":
      return <p className="muted">Off: only words are matched, and no model is loaded or downloaded.</p>;
    case "refused":
      return <Notice tone="warning">Only words are matched. {status.message}</Notice>;
    case "failed":
      return (
        <>
          <Notice tone="danger">Only words are matched. {status.message}</Notice>
          <Button onClick={onRetry}>Try again</Button>
        </>
      );
    case "loading":
      return <Progress label={`Loading ${status.name}`} done={0} total={0} figures="" />;
    case "downloading": {
      const amounts = [status.done, status.total].filter(Boolean).map((bytes) => (bytes / 1e6).toFixed(1));
      return <Progress {...status} label={`Downloading ${status.name}`} figures={`${amounts.join(" of ")} MB`} />;
    }
    case "indexing":
      return <Progress {...status} label="Indexing recent sessions" figures={`${status.done} of ${status.total}`} />;
    case "ready":
      return (
        <p role="status">
          Ready, with <code>{status.name}</code>.{" "}
          <span className="muted">
            {status.isRemote
              ? "It is remote: a session's text is sent to it, after the privacy filter, when you use or search that session."
              : `Indexed ${countOf(status.sessions, "recent session")}. Any other is indexed when you use or search it.`}
          </span>
        </p>
      );
  }
}

function Progress({
  label,
  done,
  total,
  figures,
}: {
  label: string;
  done: number;
  total: number;
  figures: string;
}): ReactNode {
  return (
    <>
      <span role="status">{label}…</span>
      <progress aria-label={label} value={total > 0 ? done : undefined} max={total || undefined} />
      <span className="number muted">{figures}</span>
    </>
  );
}
