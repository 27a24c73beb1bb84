import type { Change } from "@plimsoll/core/config/change";
import type { KeyPath, Shape } from "@plimsoll/core/config/shape";
import type { SettingView } from "@plimsoll/inspector/settings/settings-view";

/** Resolves to whether the change was saved. If not, the setting's row says why. */
export type Save = (change: Change) => Promise<boolean>;

export interface EditorProps<Kind extends Shape["kind"] = Shape["kind"]> {
  /** The setting that this value is, or is inside. */
  setting: SettingView;
  path: KeyPath;
  shape: Extract<Shape, { kind: Kind }>;
  /** Undefined or null where there is none. */
  value: unknown;
  save: Save;
}

/** Whether one of these keys is `outer`, or inside it. */
export function anyWithin(paths: KeyPath[], outer: KeyPath): boolean {
  return paths.some((path) =>
    path
      .join("\n")
      .concat("\n")
      .startsWith(`${outer.join("\n")}\n`),
  );
}
