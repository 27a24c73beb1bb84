import { getSetting, listSettings, setSetting, unsetSetting } from "@plimsoll/engine/config/settings-commands";
import { changeOutcome, settingsTable } from "@plimsoll/engine/config/settings-text";
import type { Invocation, Lines, Subcommand } from "./subcommand.ts";

const USAGE = "[get KEY | set [--project] KEY VALUE | unset [--project] KEY]";

export const config: Subcommand = {
  summary: "Show or change the settings",
  usage: "[get|set|unset …]",
  choices: ["get", "set", "unset"],
  whileDisabled: true,
  run: (invocation) => [answer(invocation), ...notices(invocation)],
};

function answer({ session: { settingsFiles: files }, text }: Invocation): string {
  // A value may be JSON with spaces in it, so it is all that follows the key.
  const [, action, before, key, value, after] =
    /^(\S*)\s*(--project\s+)?(\S*)\s*(.*?)\s*((?<=\s)--project)?$/s.exec(text.trim()) ?? [];
  const scope = before || after ? "project" : "global";
  if ((!action || action === "list") && !key) return settingsTable(listSettings(files).settings);
  if (action === "get" && key && !value) return settingsTable([getSetting(files, key)]);
  if (action === "set" && key && value) return changeOutcome(setSetting(files, scope, key, value));
  if (action === "unset" && key && !value) return changeOutcome(unsetSetting(files, scope, key));
  throw new Error(`Usage: /context config ${USAGE}`);
}

function notices({ session }: Invocation): Lines {
  return session.settingsFiles.current().notices;
}
