import "./replay.css";
import type { ReplayView } from "@plimsoll/inspector/api/replay-views";
import { type ComponentProps, memo, type ReactNode, useId, useState } from "react";
import { useApi } from "../api/use-api.ts";
import { formatTokens } from "../format/numbers.ts";
import type { SessionRoute } from "../routing/route.ts";
import { choose } from "../routing/router.ts";
import { assignmentsOf, valueIn, withValue } from "./trial.ts";

/** The settings that have a field of their own, with how to find the value in force. */
const FIELDS: { label: string; key: string; inForce(replay: ReplayView): number | undefined }[] = [
  { label: "Window", key: "modelAwareness.overrides.*.contextWindow", inForce: ({ budget }) => budget?.window },
  { label: "Soft limit", key: "context.softLimitRatio", inForce: ({ settings }) => settings.softLimitRatio },
  { label: "Working set", key: "context.workingSetTokens", inForce: ({ settings }) => settings.workingSetTokens },
];

/** The model and the budget to replay under. Nothing here is saved to the settings. */
export function TrialControls({ route, replay }: { route: SessionRoute; replay: ReplayView | undefined }): ReactNode {
  const modelList = useId();
  const all = assignmentsOf(route.set);
  const others = FIELDS.reduce((rest, { key }) => withValue(rest, key, ""), all);
  const setAll = (assignments: string[]): void => choose({ set: assignments.join(" ") || undefined });
  return (
    <section className="trial-controls" aria-label="Replay under">
      <Field
        label="Model"
        list={modelList}
        placeholder="As recorded"
        value={route.model ?? ""}
        onCommit={(model) => choose({ model: model || undefined })}
      />
      <ModelList id={modelList} sessionKey={route.key} />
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
      <label>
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

interface FieldProps extends ComponentProps<"input"> {
  label: string;
  value: string;
  onCommit(value: string): void;
}

/** A replay starts on Enter, on leaving the field, or on a pick from its list; not at each letter. */
export function Field({ label, value, onCommit, ...input }: FieldProps): ReactNode {
  const [draft, setDraft] = useState<string>();
  function commit(text: string | undefined): void {
    setDraft(undefined);
    if (text !== undefined && text.trim() !== value) onCommit(text.trim());
  }
  return (
    <label>
      {label}
      <input
        {...input}
        className="text-input"
        spellCheck={false}
        value={draft ?? value}
        onChange={({ target, nativeEvent }) => {
          const isPicked = !(nativeEvent instanceof InputEvent) || nativeEvent.inputType === "insertReplacementText";
          (isPicked ? commit : setDraft)(target.value);
        }}
        onBlur={() => commit(draft)}
        onKeyDown={({ key }) => key === "Enter" && commit(draft)}
      />
    </label>
  );
}

export const ModelList = memo(function ModelList({ id, sessionKey }: { id: string; sessionKey: string }): ReactNode {
  const { data: models = [] } = useApi("replayModels", { key: sessionKey });
  return (
    <datalist id={id}>
      {models.map(({ key, contextWindow }) => (
        <option key={key} value={key} label={`${formatTokens(contextWindow)} window`} />
      ))}
    </datalist>
  );
});
