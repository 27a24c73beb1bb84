import { type ComponentProps, type ReactNode, useState } from "react";

interface FieldProps extends ComponentProps<"input"> {
  label: string;
  value: string;
  onCommit(value: string): void;
}

/** It commits on Enter, on leaving the field, or on a pick from its list; not at each letter. */
export function Field({ label, value, onCommit, ...input }: FieldProps): ReactNode {
  const [draft, setDraft] = useState<string>();
  function commit(text: string | undefined): void {
    setDraft(undefined);
    if (text !== undefined && text.trim() !== value) onCommit(text.trim());
  }
  return (
    <label className="field">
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
