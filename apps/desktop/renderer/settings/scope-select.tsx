import type { ReactNode } from "react";
import { useApi } from "../api/use-api.ts";
import { Select } from "../components/select.tsx";
import { projectName } from "../format/names.ts";

const GLOBAL = "";

interface ScopeSelectProps {
  label: string;
  projectKey: string | undefined;
  onChange(projectKey: string | undefined): void;
}

/** Picks all projects, or that of a listed session. */
export function ScopeSelect({ label, projectKey, onChange }: ScopeSelectProps): ReactNode {
  const projects = (useApi("settingsProjects", {}).data ?? []).map(({ folder, keys }) => ({
    value: keys.find((key) => key === projectKey) ?? keys[0] ?? GLOBAL,
    label: `${projectName(folder)} (${folder})`,
  }));
  return (
    <Select
      label={label}
      value={projectKey ?? GLOBAL}
      options={[{ value: GLOBAL, label: "All projects" }, ...projects.sort((a, b) => (a.label < b.label ? -1 : 1))]}
      onChange={(key) => onChange(key || undefined)}
    />
  );
}
