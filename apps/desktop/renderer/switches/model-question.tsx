import { type ReactNode, useId } from "react";
import { Field, ModelList } from "../replay/trial-controls.tsx";
import type { SessionRoute } from "../routing/route.ts";
import { choose } from "../routing/router.ts";

interface ModelQuestionProps {
  label: string;
  placeholder: string;
  route: SessionRoute;
}

/** Asks for any model in the catalogue, and keeps it in the address. */
export function ModelQuestion({ label, placeholder, route }: ModelQuestionProps): ReactNode {
  const list = useId();
  return (
    <div className="tab-question">
      <Field
        label={label}
        list={list}
        placeholder={placeholder}
        value={route.to ?? ""}
        onCommit={(to) => choose({ to: to || undefined })}
      />
      <ModelList id={list} sessionKey={route.key} />
    </div>
  );
}
