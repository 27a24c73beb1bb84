import { useState } from "react";

/** The folders of the projects that are collapsed, and a way to flip one. */
export function useCollapsedProjects(): [ReadonlySet<string>, (cwd: string) => void] {
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  function toggle(cwd: string): void {
    const next = new Set(collapsed);
    if (!next.delete(cwd)) next.add(cwd);
    setCollapsed(next);
  }
  return [collapsed, toggle];
}
