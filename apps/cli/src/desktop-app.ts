import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export type DesktopLaunch = { launched: true } | { launched: false; reason: string };

/** An app that is still up after this long has got past its sandbox and display checks. */
const START_UP_MS = 1500;

export function hasDisplay(env = process.env, platform = process.platform): boolean {
  if (platform === "darwin" || platform === "win32") return !env.SSH_CONNECTION;
  return Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

/** Starts the desktop app, which outlives this process. `root` is the folder that holds dist/. */
export async function launchDesktopApp(
  path: string | undefined,
  env = process.env,
  root = join(import.meta.dirname, ".."),
): Promise<DesktopLaunch> {
  if (!hasDisplay(env)) return { launched: false, reason: "There is no display" };
  const [program, ...args] = desktopCommand(env, root) ?? [];
  if (!program) return { launched: false, reason: "Neither the desktop app nor Electron's binary is installed" };

  const child = spawn(program, path ? [...args, resolve(path)] : args, {
    detached: true,
    stdio: "ignore",
    // Terminals inside Electron editors can set this, which would turn the app into plain Node.
    env: { ...env, ELECTRON_RUN_AS_NODE: undefined },
  });
  child.unref();
  return new Promise((settle) => {
    const timer = setTimeout(() => finish(), START_UP_MS);
    const finish = (fault?: string): void => {
      clearTimeout(timer);
      settle(fault ? { launched: false, reason: `The desktop app did not start (${fault})` } : { launched: true });
    };
    child.on("error", (error) => finish(error.message));
    // A second instance hands its path to the first, and exits with 0.
    child.on("exit", (status, signal) =>
      finish(status === 0 ? undefined : `${program} ended with ${signal ?? status}`),
    );
  });
}

/** A checkout's own Electron comes before an installed app, which may be of another version. */
function desktopCommand(env: NodeJS.ProcessEnv, root: string): string[] | undefined {
  if (env.PLIMSOLL_DESKTOP) return [env.PLIMSOLL_DESKTOP];
  const electron = electronBinary(root);
  if (electron) return [electron, root];
  const installed = installedLocations(env).find(existsSync);
  return installed ? [installed] : undefined;
}

/** Importing `electron` would give the same path, but would try to download a missing binary first. */
export function electronBinary(root: string): string | undefined {
  const pointer = join(root, "node_modules/electron/path.txt");
  if (!existsSync(pointer)) return undefined;
  const binary = join(root, "node_modules/electron/dist", readFileSync(pointer, "utf8"));
  return existsSync(binary) ? binary : undefined;
}

function installedLocations(env: NodeJS.ProcessEnv): string[] {
  switch (process.platform) {
    case "darwin":
      return ["/", homedir()].map((base) => join(base, "Applications/Plimsoll.app/Contents/MacOS/Plimsoll"));
    case "win32":
      return [join(env.LOCALAPPDATA ?? homedir(), "Programs/Plimsoll/Plimsoll.exe")];
    default:
      return ["/opt/Plimsoll/plimsoll-desktop"];
  }
}
