import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

export interface FoldState {
  open: boolean;
  onToggle(): void;
}

interface FoldProps extends FoldState {
  summary: ReactNode;
  /** Shown whether the fold is open or not. */
  preview?: ReactNode;
  children: ReactNode;
}

/** Unlike `details`, it draws nothing of what it hides. */
export function Fold({ summary, open, onToggle, preview, children }: FoldProps): ReactNode {
  return (
    <div className="fold">
      <button type="button" className="choice" aria-expanded={open} onClick={onToggle}>
        <ChevronRight className="disclosure" />
        {summary}
      </button>
      {(open || preview) && (
        <div className="fold-body">
          {preview}
          {open && children}
        </div>
      )}
    </div>
  );
}
