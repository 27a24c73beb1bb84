import type * as Electron from "electron";

interface Preventable {
  preventDefault(): void;
}

export interface ShellWindow extends Pick<Electron.BrowserWindow, "isMinimized" | "restore" | "focus" | "loadURL"> {
  on(event: "closed", listener: () => void): unknown;
  webContents: Pick<Electron.WebContents, "setWindowOpenHandler"> & {
    on(event: "will-frame-navigate", listener: (event: Preventable & { url: string }) => void): unknown;
    on(event: "context-menu", listener: (event: unknown, where: Electron.ContextMenuParams) => void): unknown;
  };
}

type AppCalls = "whenReady" | "requestSingleInstanceLock" | "quit" | "exit" | "addRecentDocument";

interface ShellApp extends Pick<Electron.App, AppCalls> {
  on(event: "open-file", listener: (event: Preventable, path: string) => void): unknown;
  on(event: "second-instance", listener: (event: unknown, argv: string[], cwd: string, data: unknown) => void): unknown;
  on(event: "will-quit", listener: (event: Preventable) => void): unknown;
  on(event: "activate", listener: () => void): unknown;
  on(event: "window-all-closed", listener: () => void): unknown;
}

type SessionCalls = "setPermissionRequestHandler" | "setPermissionCheckHandler" | "setSpellCheckerEnabled";

type DownloadCalls = "getInitiatorOrigin" | "getFilename" | "setSavePath";

export interface ShellDownload extends Pick<Electron.DownloadItem, DownloadCalls> {
  once(event: "done", listener: (event: unknown, state: "completed" | "cancelled" | "interrupted") => void): unknown;
}

interface ShellSession extends Pick<Electron.Session, SessionCalls> {
  on(event: "will-download", listener: (event: Preventable, item: ShellDownload) => void): unknown;
}

/** All that the shell uses of Electron. The compiler holds both Electron and the tests' stand-in to it. */
export interface ElectronParts {
  app: ShellApp;
  protocol: Pick<Electron.Protocol, "registerSchemesAsPrivileged" | "handle">;
  ipcMain: Pick<Electron.IpcMain, "handle">;
  shell: Pick<Electron.Shell, "openExternal">;
  nativeTheme: Pick<Electron.NativeTheme, "shouldUseDarkColors">;
  dialog: {
    showOpenDialog(options: Electron.OpenDialogOptions): Promise<Electron.OpenDialogReturnValue>;
    showSaveDialogSync(options: Electron.SaveDialogSyncOptions): string;
    showMessageBox(options: Electron.MessageBoxOptions): Promise<unknown>;
  };
  /** A function, because Electron has no session until it is ready. */
  session(): ShellSession;
  createWindow(options: Electron.BrowserWindowConstructorOptions): ShellWindow;
  setMenu(template: Electron.MenuItemConstructorOptions[]): void;
  popUpMenu(template: Electron.MenuItemConstructorOptions[]): void;
}
