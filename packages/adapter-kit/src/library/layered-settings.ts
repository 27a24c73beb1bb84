import { type ResolvedSettings, resolveSettings, type SettingsFile } from "@plimsoll/core/config/layers";
import type { SettingsFiles } from "@plimsoll/engine/config/settings-files";

/** The settings in force, with a program's own between the user's file and the project's. They follow the files. */
export function layeredSettings(files: SettingsFiles, own: Record<string, unknown> = {}): () => ResolvedSettings {
  // `enabled: false` in the file is about Pi's extension, and must not switch off another program's privacy.
  const text = JSON.stringify({ enabled: true, ...own }, null, 2);
  const layer: SettingsFile = { scope: "global", path: "settings", fromDs4: false, content: { kind: "text", text } };
  let last: { read: ResolvedSettings; layered: ResolvedSettings } | undefined;
  return () => {
    const read = files.current();
    if (last?.read !== read) last = { read, layered: resolveSettings(read.files.toSpliced(1, 0, layer)) };
    return last.layered;
  };
}
