import { Check, Copy } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "./button.tsx";
import { Tooltip } from "./tooltip.tsx";

const CONFIRMATION_MS = 2000;

interface CopyButtonProps {
  /** A function is called only on a click. */
  text: string | (() => Promise<string>);
  label: string;
  /** Says what will be copied. */
  hint: ReactNode;
  tabIndex?: number;
}

export function CopyButton({ text, label, hint, tabIndex }: CopyButtonProps): ReactNode {
  const [outcome, setOutcome] = useState<"Copied" | "Could not copy" | null>(null);
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(null), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(typeof text === "string" ? text : await text());
      setOutcome("Copied");
    } catch {
      setOutcome("Could not copy");
    }
  }

  return (
    <Tooltip content={hint}>
      <Button tabIndex={tabIndex} onClick={copy}>
        {outcome === "Copied" ? <Check /> : <Copy />}
        <span className="copy-label" data-label={label} aria-live="polite">
          {outcome ?? label}
        </span>
      </Button>
    </Tooltip>
  );
}
