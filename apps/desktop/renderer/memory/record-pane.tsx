import "./record-pane.css";
import type { Action, RecordView } from "@plimsoll/inspector/memory/memory-views";
import { useMutation } from "@tanstack/react-query";
import { Ban, Check, type LucideIcon, Pencil, PinOff, TimerOff, Trash2, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { callApi } from "../api/client.ts";
import { useApi } from "../api/use-api.ts";
import { Button } from "../components/button.tsx";
import { EmptyState, Loaded, Notice } from "../components/states.tsx";
import { saved } from "./memory-api.ts";
import { Evidence, History, RecordFacts } from "./record-details.tsx";
import { KINDS, KindMark, StateBadge } from "./record-marks.tsx";
import { TextForm } from "./text-form.tsx";

const ACTIONS: Record<Action, { label: string; icon: LucideIcon }> = {
  correct: { label: "Correct", icon: Pencil },
  unpin: { label: "Unpin", icon: PinOff },
  expire: { label: "Expire", icon: TimerOff },
  restore: { label: "Restore", icon: Undo2 },
  accept: { label: "Accept", icon: Check },
  cancel: { label: "Call off", icon: Ban },
};

interface RecordPaneProps {
  of: string;
  onChoose(key: string): void;
  onRemove(id: string): void;
}

export function RecordPane({ of, ...handlers }: RecordPaneProps): ReactNode {
  return (
    <section className="record-pane" aria-label="Record">
      <Loaded query={useApi("memoryRecord", { of })}>
        {(record) =>
          record ? <OneRecord record={record} {...handlers} /> : <EmptyState title="That record is gone" />
        }
      </Loaded>
    </section>
  );
}

function OneRecord({ record, onChoose, onRemove }: { record: RecordView } & Omit<RecordPaneProps, "of">): ReactNode {
  const { key, id, kind, state, text, history } = record;
  /** The revision that a correction starts from, while one is being typed. */
  const [basis, setBasis] = useState<number>();
  const change = useMutation({
    mutationFn: (op: Exclude<Action, "correct">) => saved(callApi("editMemory", { op, of: key })),
  });

  function act(action: Action): void {
    // The record may leave the list or its top, and stays in view so that the change can be undone.
    onChoose(key);
    if (action === "correct") setBasis(history.length);
    else change.mutate(action);
  }

  async function correct(typed: string): Promise<void> {
    try {
      await saved(callApi("editMemory", { op: "correct", of: key, text: typed, revision: basis }));
    } catch (error) {
      // The history now shows any later revision, so a second try is made knowingly.
      setBasis((await callApi("memoryRecord", { of: key }))?.history.length);
      throw error;
    }
  }

  return (
    <>
      <header>
        <KindMark kind={kind} />
        <h2>{KINDS[kind].label}</h2>
        <StateBadge state={state} />
        <code className="faint truncate">{id}</code>
      </header>
      {basis === undefined ? (
        <>
          <p className="record-text">{text}</p>
          <div className="record-actions">
            {record.actions.map((action, place) => {
              const { label, icon: Icon } = ACTIONS[action];
              // Counted from the end, so that the focus stays on a button that turns into its opposite.
              const slot = record.actions.length - place;
              return (
                <Button key={slot} aria-disabled={change.isPending} onClick={() => act(action)}>
                  <Icon /> {label}
                </Button>
              );
            })}
            <Button variant="quiet" onClick={() => onRemove(id)}>
              <Trash2 /> Remove…
            </Button>
          </div>
        </>
      ) : (
        <TextForm initial={text} verb="Save" save={correct} onClose={() => setBasis(undefined)} />
      )}
      {change.error && <Notice tone="danger">{change.error.message}</Notice>}
      {record.unsent && <Notice tone="warning">{record.unsent}</Notice>}
      <RecordFacts record={record} onChoose={onChoose} />
      <Evidence record={record} onRemove={onRemove} />
      <History record={record} />
    </>
  );
}
