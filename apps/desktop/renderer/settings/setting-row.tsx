import type { Change } from "@plimsoll/core/config/change";
import type { SettingView } from "@plimsoll/inspector/settings/settings-view";
import { RotateCcw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../components/button.tsx";
import { Notice } from "../components/states.tsx";
import { Editor } from "./editor.tsx";
import { saveChange } from "./save-change.ts";
import { titleOf, valueText } from "./setting-text.ts";
import { SourceBadge } from "./source-badge.tsx";

interface SettingRowProps {
  setting: SettingView;
  projectKey: string | undefined;
}

export function SettingRow({ setting, projectKey }: SettingRowProps): ReactNode {
  const { key, path, shape, value, source } = setting;
  const [refusal, setRefusal] = useState<string | null>(null);
  // A reset also discards whatever was typed and refused.
  const [resets, setResets] = useState(0);
  const isWide = shape.kind === "map" || (shape.kind === "list" && shape.item.kind !== "choice");

  async function save(change: Change): Promise<boolean> {
    const answer = await saveChange(projectKey, change);
    setRefusal(answer);
    return answer === null;
  }

  return (
    <li
      className="setting"
      data-key={key}
      data-wide={isWide}
      onKeyDown={(event) => event.key === "Escape" && setRefusal(null)}
    >
      <div className="setting-about">
        <div className="run setting-title">
          <h3>{titleOf(path.at(-1) ?? "")}</h3>
          <code className="faint">{key}</code>
          {shape.kind !== "map" && <SourceBadge source={source} />}
        </div>
        <p className="muted">
          <Description text={setting.description} />{" "}
          <span className="faint">Default: {valueText(setting.default) || "none"}.</span>
        </p>
      </div>
      <div className="setting-editor">
        <Editor key={resets} setting={setting} path={path} shape={shape} value={value} save={save} />
      </div>
      {setting.written.length > 0 && (
        <Button
          variant="icon"
          aria-label={`Reset ${key}`}
          title={projectKey ? "Reset to the global value" : "Reset to the default"}
          onClick={() => save({ kind: "unset", path }).then(() => setResets(resets + 1))}
        >
          <RotateCcw />
        </Button>
      )}
      {refusal && <Notice tone="danger">{refusal}</Notice>}
    </li>
  );
}

/** The schema's descriptions put code between backticks. */
function Description({ text }: { text: string }): ReactNode {
  return [...text.matchAll(/`([^`]*)`|[^`]+/g)].map(({ 0: words, 1: code, index }) =>
    code === undefined ? words : <code key={index}>{code}</code>,
  );
}
