import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { SettingsError } from "@plimsoll/core/config/assignment";
import { saveChange } from "@plimsoll/engine/config/save";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import type { Handlers } from "../api/handler.ts";
import type { SessionRow } from "../api/library-views.ts";
import { settingsView } from "./settings-view.ts";

/** A project is named by the key of one of its sessions, so no request can choose where a file is written. */
export function settingsQueries(
  agentDir: string,
  sessions: () => Promise<SessionRow[]>,
): Pick<Handlers["library"], "settingsProjects" | "settings" | "changeSetting"> {
  // The screen asks again and again, to follow the files, and the whole list is too much to read each time.
  let lastFound: SessionRow | undefined;

  async function projectOf(key: string | undefined): Promise<string | undefined> {
    if (key === undefined) return undefined;
    lastFound = projectRow(lastFound?.key === key ? [lastFound] : await sessions(), key);
    return lastFound.cwd;
  }

  return {
    settingsProjects: async () =>
      [...Map.groupBy(await sessions(), ({ cwd }) => cwd)].flatMap(([folder, rows]) =>
        rows.some(hasProject) ? [{ folder, keys: rows.filter((row) => !row.synthetic).map(({ key }) => key) }] : [],
      ),
    settings: async ({ projectKey }) => {
      const project = await projectOf(projectKey);
      return settingsView(new SettingsFiles(agentDir, project), project);
    },
    changeSetting: async ({ projectKey, changes }) => {
      const project = await projectOf(projectKey);
      try {
        saveChange(new SettingsFiles(agentDir, project), project === undefined ? "global" : "project", ...changes);
        return { refusal: null };
      } catch (error) {
        if (error instanceof SettingsError) return { refusal: error.message };
        throw error;
      }
    },
  };
}

export function projectRow(rows: readonly SessionRow[], key: string): SessionRow {
  const row = rows.find((each) => each.key === key);
  if (!row || !hasProject(row)) throw new RangeError("No listed session is of that project.");
  return row;
}

/** A session may come from another machine, or outlive its folder. */
function hasProject({ synthetic, cwd }: SessionRow): boolean {
  return !synthetic && isAbsolute(cwd) && existsSync(cwd);
}
