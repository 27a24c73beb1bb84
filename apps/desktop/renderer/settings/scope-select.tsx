import type { ReactNode } from "react";
import { useApi } from "../api/use-api.ts";
import { Select } from "../components/select.tsx";
import { projectName } from "../format/names.ts";
import { navigate } from "../routing/router.ts";

const GLOBAL = "";

/** Picks the global file, or that of a listed session's project. */
export function ScopeSelect({ projectKey }: { projectKey: string | undefined }): ReactNode {
  const projects = (useApi("settingsProjects", {}).data ?? []).map(({ folder, keys }) => ({
    value: keys.find((key) => key === projectKey) ?? keys[0] ?? GLOBAL,
    label: `${projectName(folder)} (${folder})`,
  }));
  return (
    <Select
      label="Settings of"
      value={projectKey ?? GLOBAL}
      options={[{ value: GLOBAL, label: "All projects" }, ...projects.sort((a, b) => (a.label < b.label ? -1 : 1))]}
      onChange={(key) => navigate({ screen: "settings", project: key || undefined })}
    />
  );
}
