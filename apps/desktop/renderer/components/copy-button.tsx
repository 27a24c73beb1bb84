import { Check, Copy } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "./button.tsx";
import { Tooltip } from "./tooltip.tsx";

const CONFIRMATION_MS = 2000;

interface CopyButtonProps {
  text: string;
  label: string;
  /** Says what will be copied. */
  hint: ReactNode;
}

export function CopyButton({ text, label, hint }: CopyButtonProps): ReactNode {
  const [outcome, setOutcome] = useState<"Copied" | "Could not copy" | null>(null);
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(null), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      setOutcome("Could not copy");
    }
  }

  return (
    <Tooltip content={hint}>
      <Button onClick={copy}>
        {outcome === "Copied" ? <Check /> : <Copy />}
        <span className="copy-label" data-label={label} aria-live="polite">
          {outcome ?? label}
        </span>
      </Button>
    </Tooltip>
  );
}
