import { Plus, X } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { Button } from "../components/button.tsx";
import { Select } from "../components/select.tsx";
import type { EditorProps } from "./editing.ts";
import { titleOf, typedValue, valueText } from "./setting-text.ts";

export function Switch({ path, value, save }: EditorProps<"boolean">): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      className="setting-switch"
      aria-label={path.join(".")}
      aria-checked={value === true}
      onClick={() => save({ kind: "set", path, value: value !== true })}
    />
  );
}

export function Choice({ path, shape, value, save }: EditorProps<"choice">): ReactNode {
  const options = shape.options.map((option) => ({ value: option, label: option }));
  return (
    <Select
      label={path.join(".")}
      value={String(value ?? "")}
      options={value == null ? [{ value: "", label: "Choose…" }, ...options] : options}
      onChange={(chosen) => save({ kind: "set", path, value: chosen })}
    />
  );
}

/** Saves on Enter or on leaving; Escape takes the typing back, and an empty field unsets the value. */
export function TypedField({ path, shape, value, save }: EditorProps<"number" | "text">): ReactNode {
  const [draft, setDraft] = useState<{ text: string; refused: boolean } | null>(null);
  const saved = value == null ? "" : valueText(value);

  async function commit(): Promise<void> {
    if (!draft || draft.refused) return;
    const { text } = draft;
    const change =
      text.trim() === "" ? { kind: "unset" as const } : { kind: "set" as const, value: typedValue(shape, text) };
    const accepted = await save({ ...change, path });
    setDraft((now) => (now !== draft ? now : accepted ? null : { text, refused: true }));
  }

  return (
    <input
      className="text-input setting-field"
      data-kind={shape.kind}
      aria-label={path.join(".")}
      aria-invalid={draft?.refused}
      inputMode={shape.kind === "number" ? "decimal" : undefined}
      spellCheck={false}
      placeholder="Not set"
      value={draft?.text ?? saved}
      onChange={(event) => setDraft({ text: event.target.value, refused: false })}
      onBlur={commit}
      onKeyDown={({ key }) => (key === "Enter" ? commit() : key === "Escape" && setDraft(null))}
    />
  );
}

export function ListEditor({ path, shape, value, save }: EditorProps<"list">): ReactNode {
  // A second click builds on the first, though that is still being saved. Else it would put a revoked item back.
  const [saving, setSaving] = useState<unknown[] | null>(null);
  const items: unknown[] = saving ?? (Array.isArray(value) ? value : []);
  const key = path.join(".");
  const saveItems = (next: unknown[]): Promise<boolean> => {
    setSaving(next);
    return save({ kind: "set", path, value: next }).finally(() => setSaving((now) => (now === next ? null : now)));
  };
  const without = (item: unknown): unknown[] => items.filter((each) => each !== item);

  if (shape.item.kind === "choice") {
    return (
      <fieldset className="setting-checks" aria-label={key}>
        {shape.item.options.map((option) => (
          <label key={option}>
            <input
              type="checkbox"
              checked={items.includes(option)}
              onChange={({ target }) => saveItems(target.checked ? [...items, option] : without(option))}
            />
            {option}
          </label>
        ))}
      </fieldset>
    );
  }
  return (
    <div className="setting-items">
      {[...new Set(items)].map((item) => (
        <span className="setting-item" key={String(item)}>
          <code>{String(item)}</code>
          <button type="button" aria-label={`Remove ${item} from ${key}`} onClick={() => saveItems(without(item))}>
            <X />
          </button>
        </span>
      ))}
      <AddField
        label={`Add to ${key}`}
        placeholder={titleOf(path.at(-1) ?? "")}
        onAdd={(text) => {
          const item = typedValue(shape.item, text);
          return saveItems([...without(item), item]);
        }}
      />
    </div>
  );
}

interface AddFieldProps {
  label: string;
  placeholder: string;
  /** The field is cleared if this gives true. */
  onAdd(text: string): boolean | Promise<boolean>;
}

export function AddField({ label, placeholder, onAdd }: AddFieldProps): ReactNode {
  const [text, setText] = useState("");

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (text.trim() !== "" && (await onAdd(text.trim()))) setText((now) => (now === text ? "" : now));
  }

  return (
    <form className="setting-add" onSubmit={add}>
      <input
        className="text-input"
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" aria-disabled={text.trim() === ""}>
        <Plus />
        Add
      </Button>
    </form>
  );
}
