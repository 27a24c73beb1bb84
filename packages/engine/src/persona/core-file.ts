import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Core, parseCore } from "@plimsoll/core/persona/core-text";

/** Without a path, it is the core that comes with Plimsoll. */
export function readCore(path: string = defaultCorePath()): Core {
  try {
    return parseCore(new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)));
  } catch (cause) {
    throw new Error(`The core ${path} cannot be used: ${(cause as Error).message}.`, { cause });
  }
}

/** The source and each bundle lie at a different depth below the package. */
function defaultCorePath(folder: string = dirname(fileURLToPath(import.meta.url))): string {
  const path = join(folder, "resources", "persona-core.md");
  return existsSync(path) || dirname(folder) === folder ? path : defaultCorePath(dirname(folder));
}
