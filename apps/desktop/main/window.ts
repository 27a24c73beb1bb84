import { isAppAddress, isWebAddress } from "./addresses.ts";
import type { ElectronParts, ShellWindow } from "./electron-parts.ts";
import { contextMenu } from "./menu.ts";

export interface WindowFiles {
  preload: string;
  icon: string;
}

export function openWindow(electron: ElectronParts, { preload, icon }: WindowFiles): ShellWindow {
  const window = electron.createWindow({
    title: "Plimsoll",
    icon,
    width: 1360,
    height: 880,
    minWidth: 800,
    minHeight: 520,
    // Electron saves the size and place under this name.
    name: "inspector",
    windowStatePersistence: true,
    // The renderer's own surface colours, so that nothing flashes before it paints.
    backgroundColor: electron.nativeTheme.shouldUseDarkColors ? "#16171b" : "#ffffff",
    webPreferences: { preload, sandbox: true, contextIsolation: true, nodeIntegration: false, spellcheck: false },
  });

  const { webContents } = window;
  webContents.on("will-frame-navigate", (event) => {
    if (!isAppAddress(event.url)) event.preventDefault();
  });
  // Only a click on a link gets here: the page runs no script but ours, and ours opens no window.
  webContents.setWindowOpenHandler(({ url }) => {
    if (isWebAddress(url)) electron.shell.openExternal(url).catch(console.error);
    return { action: "deny" };
  });
  webContents.on("context-menu", (_event, where) => {
    const items = contextMenu(where);
    if (items.length > 0) electron.popUpMenu(items);
  });
  return window;
}

export function restrictSession(session: ReturnType<ElectronParts["session"]>): void {
  const allows = (permission: string, url: string | undefined): boolean =>
    permission === "clipboard-sanitized-write" && isAppAddress(url);
  session.setPermissionCheckHandler((_contents, permission, origin) => allows(permission, origin));
  session.setPermissionRequestHandler((_contents, permission, answer, { requestingUrl }) =>
    answer(allows(permission, requestingUrl)),
  );
  // The spell checker would download dictionaries.
  session.setSpellCheckerEnabled(false);
}
