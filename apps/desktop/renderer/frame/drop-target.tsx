import { FolderInput, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../components/button.tsx";
import { EmptyState } from "../components/states.tsx";
import { useWindowEvent } from "../components/use-window-event.ts";

/** Takes a session file or folder dropped anywhere on the window. */
export function DropTarget(): ReactNode {
  const [dragging, setDragging] = useState(false);
  const [message, setMessage] = useState<ReactNode>(null);

  useWindowEvent("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(true);
  });
  useWindowEvent("dragleave", (event) => {
    if (!event.relatedTarget) setDragging(false);
  });
  useWindowEvent("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    setDragging(false);
    if (files.length === 0) return;
    event.preventDefault();
    openDropped(files).then(setMessage, (error: Error) => setMessage(error.message));
  });

  if (dragging) {
    return (
      <div className="drop-target">
        <EmptyState icon={FolderInput} title="Drop a session file or a folder" />
      </div>
    );
  }
  if (!message) return null;
  return (
    <div className="floating drop-message" role="alert">
      <p>{message}</p>
      <Button variant="icon" aria-label="Dismiss" onClick={() => setMessage(null)}>
        <X />
      </Button>
    </div>
  );
}

/** Resolves to what the user still has to do, if anything. */
async function openDropped(files: File[]): Promise<ReactNode> {
  if (!window.plimsoll) {
    return (
      <>
        A browser does not tell Plimsoll where “{files[0]?.name}” is. To open it, run{" "}
        <code>plimsoll open --browser PATH</code> with its path.
      </>
    );
  }
  for (const file of files) await window.plimsoll.openDropped(file);
  return null;
}
