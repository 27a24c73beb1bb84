import "./replay.css";
import type { ReplayView } from "@plimsoll/inspector/api/replay-views";
import type { ReactNode } from "react";
import { Field } from "../components/field.tsx";
import type { SessionRoute } from "../routing/route.ts";
import { choose } from "../routing/router.ts";
import { ModelField } from "./model-field.tsx";
import { assignmentsOf, valueIn, withValue } from "./trial.ts";

/** The settings that have a field of their own, with how to find the value in force. */
const FIELDS: { label: string; key: string; inForce(replay: ReplayView): number | undefined }[] = [
  { label: "Window", key: "modelAwareness.overrides.*.contextWindow", inForce: ({ budget }) => budget?.window },
  { label: "Soft limit", key: "context.softLimitRatio", inForce: ({ settings }) => settings.softLimitRatio },
  { label: "Working set", key: "context.workingSetTokens", inForce: ({ settings }) => settings.workingSetTokens },
];

/** The model and the budget to replay under. Nothing here is saved to the settings. */
export function TrialControls({ route, replay }: { route: SessionRoute; replay: ReplayView | undefined }): ReactNode {
  const all = assignmentsOf(route.set);
  const others = FIELDS.reduce((rest, { key }) => withValue(rest, key, ""), all);
  const setAll = (assignments: string[]): void => choose({ set: assignments.join(" ") || undefined });
  return (
    <section className="trial-controls" aria-label="Replay under">
      <ModelField
        label="Model"
        sessionKey={route.key}
        placeholder="As recorded"
        value={route.model ?? ""}
        onCommit={(model) => choose({ model: model || undefined })}
      />
      {FIELDS.map(({ label, key, inForce }) => (
        <Field
          key={key}
          label={label}
          title={key}
          inputMode="decimal"
          placeholder={String((replay && inForce(replay)) ?? "")}
          value={valueIn(all, key)}
          onCommit={(value) => setAll(withValue(all, key, value))}
        />
      ))}
      <Field
        label="Other settings"
        placeholder="KEY=VALUE"
        value={others.join(" ")}
        onCommit={(text) => setAll([...assignmentsOf(text), ...all.filter((each) => !others.includes(each))])}
      />
      <label className="field">
        <input
          type="checkbox"
          checked={route.cache === "never"}
          onChange={({ target }) => choose({ cache: target.checked ? "never" : undefined })}
        />
        Cache never expires
      </label>
    </section>
  );
}
