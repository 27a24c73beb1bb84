import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "../components/badge.tsx";
import { Button } from "../components/button.tsx";
import { anyWithin, type EditorProps } from "./editing.ts";
import { titleOf } from "./setting-text.ts";
import { SourceBadge } from "./source-badge.tsx";
import { AddField, Choice, ListEditor, Switch, TypedField } from "./value-editors.tsx";

/** The control that suits a value's shape. */
export function Editor({ shape, ...props }: EditorProps): ReactNode {
  switch (shape.kind) {
    case "boolean":
      return <Switch shape={shape} {...props} />;
    case "choice":
      return <Choice shape={shape} {...props} />;
    case "number":
    case "text":
      return <TypedField shape={shape} {...props} />;
    case "list":
      return <ListEditor shape={shape} {...props} />;
    case "map":
      return <MapEditor shape={shape} {...props} />;
    case "group":
      return <GroupEditor shape={shape} {...props} />;
  }
}

function membersOf(value: unknown): Map<string, unknown> {
  return new Map(Object.entries(value ?? {}));
}

function GroupEditor({ path, shape, value, ...props }: EditorProps<"group">): ReactNode {
  const members = membersOf(value);
  return (
    <div className="setting-group">
      {shape.fields.map((field) => (
        <div key={field.name} title={field.description}>
          <span className="muted">{titleOf(field.name)}</span>
          <Editor {...props} path={[...path, field.name]} shape={field.shape} value={members.get(field.name)} />
        </div>
      ))}
    </div>
  );
}

/** A new entry is saved once it is given a value, so that none is guessed for it. */
function MapEditor({ setting, path, shape, value, save }: EditorProps<"map">): ReactNode {
  const [added, setAdded] = useState<string[]>([]);
  const entries = membersOf(value);
  const key = path.join(".");

  function remove(name: string): void {
    setAdded(added.filter((each) => each !== name));
    if (entries.has(name)) save({ kind: "unset", path: [...path, name] });
  }

  return (
    <div className="setting-map">
      {[...new Set([...entries.keys(), ...added])].map((name) => {
        const entry = [...path, name];
        const parts = setting.parts.filter((part) => anyWithin([part.path], entry));
        const sources = [...new Set(parts.map(({ source }) => source))];
        return (
          <div className="setting-entry" key={name} data-kind={shape.value.kind}>
            <span className="run">
              <code>{name}</code>
              {sources.map((source) => (
                <SourceBadge key={source} source={source} />
              ))}
              {!entries.has(name) && <Badge tone="warning">Not saved until it has a value</Badge>}
            </span>
            <Editor setting={setting} path={entry} shape={shape.value} value={entries.get(name)} save={save} />
            <Button
              variant="icon"
              aria-label={`Remove ${name} from ${key}`}
              disabled={entries.has(name) && !anyWithin(setting.written, entry)}
              onClick={() => remove(name)}
            >
              <X />
            </Button>
          </div>
        );
      })}
      <AddField
        label={`Add to ${key}`}
        placeholder={shape.keyTitle}
        onAdd={(name) => {
          setAdded([...added, name]);
          // An empty list is a value, and one that no box can be ticked to give.
          if (shape.value.kind !== "list" || entries.has(name)) return true;
          return save({ kind: "set", path: [...path, name], value: [] });
        }}
      />
    </div>
  );
}
