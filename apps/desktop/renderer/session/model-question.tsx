import type { ReactNode } from "react";
import { ModelField } from "../replay/model-field.tsx";
import type { SessionRoute } from "../routing/route.ts";
import { choose } from "../routing/router.ts";

interface ModelQuestionProps {
  label: string;
  placeholder: string;
  route: SessionRoute;
}

/** Asks for any model in the catalogue, and keeps it in the address. */
export function ModelQuestion({ label, placeholder, route }: ModelQuestionProps): ReactNode {
  return (
    <ModelField
      label={label}
      sessionKey={route.key}
      placeholder={placeholder}
      value={route.to ?? ""}
      onCommit={(to) => choose({ to })}
    />
  );
}
