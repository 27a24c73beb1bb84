import type { Removal } from "@plimsoll/inspector/memory/memory-views";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { callApi, queryClient } from "../api/client.ts";
import { apiQuery } from "../api/use-api.ts";
import { Button } from "../components/button.tsx";
import { Modal } from "../components/modal.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { Loaded, Notice } from "../components/states.tsx";
import { SessionLink } from "./sources.tsx";

interface RemoveDialogProps {
  id: string;
  onRemoved(): void;
  onClose(): void;
}

export function RemoveDialog({ id, onRemoved, onClose }: RemoveDialogProps): ReactNode {
  // It searches every session, so it is not asked again each time that one of them grows.
  const preview = useQuery({
    ...apiQuery("removeMemory", { ids: [id], apply: false }),
    staleTime: "static",
    gcTime: 0,
  });
  const removal = useMutation({
    async mutationFn(): Promise<void> {
      await callApi("removeMemory", { ids: [id], apply: true });
      onRemoved();
      await queryClient.invalidateQueries();
    },
    onSuccess: onClose,
  });
  const isReady = preview.data !== undefined && !removal.isPending;
  return (
    <Modal title="Remove this for good?" onClose={onClose}>
      <Loaded query={preview} loading="Looking for the words…">
        {(found) => <Preview {...found} />}
      </Loaded>
      {removal.error && <Notice tone="danger">{removal.error.message}</Notice>}
      <div className="memory-buttons">
        <Button onClick={onClose}>Keep it</Button>
        <Button variant="danger" aria-disabled={!isReady} onClick={() => removal.mutate()}>
          Remove for good
        </Button>
      </div>
    </Modal>
  );
}

function Preview({ records, journals, cached, plans, sessions, otherRecords, otherFiles }: Removal): ReactNode {
  return (
    <>
      {records.map(({ id, text }) => (
        <blockquote key={id} className="memory-quote">
          {text}
        </blockquote>
      ))}
      <p>
        Every revision leaves Plimsoll’s journals, and the index is built again without it. Importing an older export
        will not bring it back. This cannot be undone.
      </p>
      <details className="muted">
        <summary>The files that change</summary>
        <ul className="plain-list memory-paths">
          {[
            ...journals.map((path) => `Rewritten: ${path}`),
            ...[...cached, ...plans].map((path) => `Deleted: ${path}`),
          ].map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      </details>
      {plans.length > 0 && (
        <Notice tone="warning">
          Plimsoll’s record of some sessions’ calls quotes these words, and is deleted too. Those calls are then shown
          as reconstructed.
        </Notice>
      )}
      {sessions.length === 0 ? (
        <p className="muted">No listed session holds the words.</p>
      ) : (
        <section className="memory-remains">
          <Notice tone="warning">Plimsoll never writes Pi’s session files, so the words stay in these.</Notice>
          <ShowMore rows={sessions} first={5}>
            {(shown) =>
              shown.map((session) => (
                <p key={session.path}>
                  <SessionLink session={session} entryId={session.entryId} />
                  <span className="memory-paths faint">{session.path}</span>
                </p>
              ))
            }
          </ShowMore>
        </section>
      )}
      {otherRecords.length + otherFiles.length > 0 && (
        <Notice tone="warning">
          These have the same words, and stay: {[...otherRecords.map((other) => other.id), ...otherFiles].join(", ")}
        </Notice>
      )}
    </>
  );
}
