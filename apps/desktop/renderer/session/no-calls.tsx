import { Layers } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "../components/states.tsx";

/** Stands in for a tab that is about the chosen call. */
export function NoCalls(): ReactNode {
  return (
    <EmptyState icon={Layers} title="No calls yet">
      This fills in once a model has answered on this branch.
    </EmptyState>
  );
}
