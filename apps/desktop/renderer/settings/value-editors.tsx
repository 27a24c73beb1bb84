import { Plus, X } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { Button } from "../components/button.tsx";
import { Select } from "../components/select.tsx";
import type { EditorProps } from "./editing.ts";
import { titleOf, typedValue, valueText } from "./setting-text.ts";
import { useSavedValue } from "./use-saved-value.ts";

export function Switch(props: EditorProps<"boolean">): ReactNode {
  const [value, set] = useSavedValue(props);
  return (
    <button
      type="button"
      role="switch"
      className="setting-switch"
      aria-label={props.path.join(".")}
      aria-checked={value === true}
      onClick={() => set(value !== true)}
    />
  );
}

export function Choice(props: EditorProps<"choice">): ReactNode {
  const { path, shape } = props;
  const [value, set] = useSavedValue(props);
  const options = shape.options.map((option) => ({ value: option, label: option }));
  return (
    <Select
      label={path.join(".")}
      value={String(value ?? "")}
      options={value == null ? [{ value: "", label: "Choose…" }, ...options] : options}
      onChange={set}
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

export function ListEditor(props: EditorProps<"list">): ReactNode {
  const { path, shape } = props;
  const [value, saveItems] = useSavedValue(props);
  const items: unknown[] = Array.isArray(value) ? value : [];
  const key = path.join(".");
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
