import "./no-sessions.css";
import { useMutation } from "@tanstack/react-query";
import { FolderSearch } from "lucide-react";
import type { ReactNode } from "react";
import { callApi, queryClient } from "../api/client.ts";
import { useApi } from "../api/use-api.ts";
import { Button } from "../components/button.tsx";
import { Loaded, LoadingState, Notice } from "../components/states.tsx";

/** Stands in for a screen over all sessions while there are none. */
export function NoSessions(): ReactNode {
  return (
    <Loaded query={useApi("status", {})}>
      {({ indexing, sources }) =>
        indexing?.phase === "listing" ? <LoadingState label="Reading sessions…" /> : <Welcome sources={sources} />
      }
    </Loaded>
  );
}

function Welcome({ sources }: { sources: string[] }): ReactNode {
  const samples = useMutation({
    mutationFn: () => callApi("openSamples", {}),
    onSuccess: () => queryClient.invalidateQueries(),
  });
  return (
    <div className="no-sessions">
      <FolderSearch />
      <h1>No Pi sessions found</h1>
      <p className="muted">Sessions appear here as soon as Pi writes them. Plimsoll looked in:</p>
      <ul className="plain-list">
        {sources.map((source) => (
          <li key={source}>
            <code>{source}</code>
          </li>
        ))}
      </ul>
      <section>
        <h2>Open a file or a folder</h2>
        <p className="muted">
          {window.plimsoll ? "Drop it on this window, use the File menu, or run " : "Run "}
          <code>plimsoll open PATH</code>. Plimsoll never changes a session file.
        </p>
      </section>
      <section>
        <h2>Look around first</h2>
        <p className="muted">The samples are synthetic: Pi recorded them against a mock provider.</p>
        <Button variant="primary" disabled={samples.isPending} onClick={() => samples.mutate()}>
          Open the samples
        </Button>
        {samples.error && <Notice tone="danger">{samples.error.message}</Notice>}
      </section>
    </div>
  );
}
