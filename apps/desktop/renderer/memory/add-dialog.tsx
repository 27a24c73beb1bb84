import type { Addition } from "@plimsoll/inspector/memory/memory-views";
import { type ReactNode, useState } from "react";
import { callApi } from "../api/client.ts";
import { Modal } from "../components/modal.tsx";
import { SegmentedControl } from "../components/segmented-control.tsx";
import { ScopeSelect } from "../settings/scope-select.tsx";
import { saved } from "./memory-api.ts";
import { KINDS } from "./record-marks.tsx";
import { TextForm } from "./text-form.tsx";

const OPTIONS = [
  { value: "fact", label: "Fact" },
  { value: "pin", label: "Pin" },
] as const;

export function AddDialog({ onAdded, onClose }: { onAdded(id: string): void; onClose(): void }): ReactNode {
  const [kind, setKind] = useState<Addition["kind"]>("fact");
  const [projectKey, setProjectKey] = useState<string>();
  return (
    <Modal title="Add to memory" onClose={onClose}>
      <div className="memory-choices">
        <SegmentedControl<Addition["kind"]> label="What to add" value={kind} options={OPTIONS} onChange={setKind} />
        <ScopeSelect label="Where it applies" projectKey={projectKey} onChange={setProjectKey} />
      </div>
      <p className="muted">{KINDS[kind].about}</p>
      <TextForm
        placeholder={kind === "pin" ? "Never push to main." : "The staging port is 4711."}
        verb={kind === "pin" ? "Pin it" : "Remember it"}
        save={(text) => saved(callApi("addMemory", { kind, text, projectKey })).then(onAdded)}
        onClose={onClose}
      />
    </Modal>
  );
}
