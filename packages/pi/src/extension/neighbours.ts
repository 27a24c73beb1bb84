import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export const DS4_WARNING =
  "The DS4 Context Engine is loaded too. Both rewrite each request, which loses the cache. Remove one.";

/** By where it is installed or, if its folder has another name, by how it describes its `/context`. */
export function isDs4Loaded(pi: ExtensionAPI): boolean {
  return [...pi.getCommands(), ...pi.getAllTools()].some(
    ({ name, description = "", sourceInfo: { source, path } }) =>
      /^context(?:$|[:_])/.test(name) && (/\bDS4\b/.test(description) || /ds4-context/i.test(`${source} ${path}`)),
  );
}

/** Pi would number two commands of one name, and send a plain `/context` to the model as a prompt. */
export function commandName(pi: ExtensionAPI): "context" | "plimsoll" {
  return pi.getCommands().some(({ name }) => /^context(?::\d+)?$/.test(name)) ? "plimsoll" : "context";
}
