import type { ReactNode } from "react";
import { EmptyState } from "../components/states.tsx";
import { KINDS, KindMark } from "./record-marks.tsx";

const WAYS = [
  ["pin", "/context pin Never push to main"],
  ["fact", "/context memory add I use pnpm"],
  ["agreement", "“Remember our agreement: tests first.”"],
  ["trait", "/context config set persona.enabled true"],
] as const;

export function NoMemory({ action }: { action: ReactNode }): ReactNode {
  return (
    <div className="no-memory">
      <EmptyState title="Say a thing once" action={action}>
        Add a pin or a fact here or in Pi. It counts from the next call.
      </EmptyState>
      <ul className="plain-list">
        {WAYS.map(([kind, example]) => (
          <li key={kind}>
            <h3>
              <KindMark kind={kind} /> {KINDS[kind].label}s
            </h3>
            <p className="muted">{KINDS[kind].about}</p>
            <code>{example}</code>
          </li>
        ))}
      </ul>
      <p className="faint">
        From another machine: <code>plimsoll memory import FILE</code>. From Whale Soul:{" "}
        <code>plimsoll persona migrate</code>.
      </p>
    </div>
  );
}
