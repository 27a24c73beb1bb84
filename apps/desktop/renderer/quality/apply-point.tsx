import type { CurvePoint } from "@plimsoll/inspector/api/quality-views";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useApi } from "../api/use-api.ts";
import { Button } from "../components/button.tsx";
import { Loaded, Notice } from "../components/states.tsx";
import { saveChange } from "../settings/save-change.ts";
import { valueText } from "../settings/setting-text.ts";

async function apply({ changes }: CurvePoint): Promise<void> {
  const refusal = await saveChange(undefined, ...changes);
  if (refusal !== null) throw new Error(refusal);
}

/** Says what a point would write to the global settings, and writes it on request. */
export function ApplyPoint({ point }: { point: CurvePoint }): ReactNode {
  const query = useApi("settings", {});
  const saving = useMutation({ mutationFn: apply });
  if (point.isCurrent) return <p className="quality-apply faint">Choose another point to see what it would change.</p>;
  return (
    <Loaded query={query}>
      {({ file, settings }) => {
        const lines = point.changes.map((change) => {
          const key = change.path.join(".");
          const now = valueText(settings.find(({ path }) => path.join(".") === key)?.value);
          return { key, now, next: change.kind === "set" ? valueText(change.value) : "its default" };
        });
        const isInForce = lines.every(({ now, next }) => now === next);
        return (
          <div className="quality-apply">
            <dl>
              {lines.map(({ key, now, next }) => (
                <div key={key}>
                  <dt>
                    <code>{key}</code>
                  </dt>
                  <dd className="number">
                    {now !== next && <span className="faint">{now} → </span>}
                    {next}
                  </dd>
                </div>
              ))}
            </dl>
            <p className="faint" role="status">
              {isInForce
                ? `${saving.isSuccess ? "Saved. " : ""}These are your global settings.`
                : `Writes these keys to ${file}.`}{" "}
              A project's own budgets still win.
            </p>
            <Button
              variant="primary"
              aria-disabled={isInForce || saving.isPending}
              onClick={() => saving.mutate(point)}
            >
              Apply to my settings
            </Button>
            {saving.error && <Notice tone="danger">{saving.error.message}</Notice>}
          </div>
        );
      }}
    </Loaded>
  );
}
