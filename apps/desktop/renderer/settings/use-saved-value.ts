import { useState } from "react";
import type { EditorProps } from "./editing.ts";

/** A value and a way to set it. The new one shows while it is being saved, so that a second click builds on the first. */
export function useSavedValue({
  path,
  value,
  save,
}: Omit<EditorProps, "shape">): [unknown, (next: unknown) => Promise<boolean>] {
  const [saving, setSaving] = useState<{ value: unknown } | null>(null);
  async function set(next: unknown): Promise<boolean> {
    const change = { kind: "set", path, value: next } as const;
    setSaving(change);
    const isSaved = await save(change);
    setSaving((now) => (now === change ? null : now));
    return isSaved;
  }
  return [saving ? saving.value : value, set];
}
