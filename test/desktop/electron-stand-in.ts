// Records what the shell asks of Electron, and throws where Electron would for a call made too early or too late.
import { EventEmitter } from "node:events";
import type * as Electron from "electron";
import { vi } from "vitest";
import type { ElectronParts, ShellDownload, ShellWindow } from "../../apps/desktop/main/electron-parts.ts";

class WindowStandIn extends EventEmitter implements ShellWindow {
  readonly options: Electron.BrowserWindowConstructorOptions;
  url = "";
  minimized = false;
  webContents = Object.assign(new EventEmitter(), {
    setWindowOpenHandler: vi.fn<Electron.WebContents["setWindowOpenHandler"]>(),
  });
  focus = vi.fn();
  isMinimized = () => this.minimized;

  constructor(options: Electron.BrowserWindowConstructorOptions) {
    super();
    this.options = options;
  }

  restore() {
    this.minimized = false;
  }

  async loadURL(url: string) {
    this.url = url;
  }
}

export function downloadStandIn(origin: string, name: string) {
  return Object.assign(new EventEmitter(), {
    getInitiatorOrigin: () => origin,
    getFilename: () => name,
    setSavePath: vi.fn<Electron.DownloadItem["setSavePath"]>(),
  }) satisfies ShellDownload;
}

export function electronStandIn({ firstInstance = true } = {}) {
  const readiness = Promise.withResolvers<void>();
  let ready = false;
  const expectReady = (expected: boolean, what: string) => {
    if (ready !== expected) throw new Error(`${what} must come ${expected ? "after" : "before"} the app is ready.`);
  };
  const windows: WindowStandIn[] = [];
  const session = Object.assign(new EventEmitter(), {
    setPermissionCheckHandler: vi.fn<Electron.Session["setPermissionCheckHandler"]>(),
    setPermissionRequestHandler: vi.fn<Electron.Session["setPermissionRequestHandler"]>(),
    setSpellCheckerEnabled: vi.fn<Electron.Session["setSpellCheckerEnabled"]>(),
  });

  const electron = {
    app: Object.assign(new EventEmitter(), {
      whenReady: () => readiness.promise,
      requestSingleInstanceLock: vi.fn(() => firstInstance),
      quit: vi.fn(),
      exit: vi.fn(),
      addRecentDocument: vi.fn(),
    }),
    protocol: {
      registerSchemesAsPrivileged: vi.fn(() => expectReady(false, "Registering a scheme")),
      handle: vi.fn<Electron.Protocol["handle"]>(() => expectReady(true, "Handling a scheme")),
    },
    ipcMain: { handle: vi.fn<Electron.IpcMain["handle"]>() },
    shell: { openExternal: vi.fn(async () => {}) },
    nativeTheme: { shouldUseDarkColors: false },
    dialog: {
      showOpenDialog: vi.fn<ElectronParts["dialog"]["showOpenDialog"]>(),
      showSaveDialogSync: vi.fn<ElectronParts["dialog"]["showSaveDialogSync"]>(),
      showMessageBox: vi.fn(async () => expectReady(true, "A message box")),
    },
    session() {
      expectReady(true, "The session");
      return session;
    },
    createWindow(options) {
      expectReady(true, "A window");
      const window = new WindowStandIn(options);
      windows.push(window);
      return window;
    },
    setMenu: vi.fn<ElectronParts["setMenu"]>(),
    popUpMenu: vi.fn<ElectronParts["popUpMenu"]>(),
  } satisfies ElectronParts;

  function becomeReady() {
    ready = true;
    readiness.resolve();
  }

  return { electron, windows, becomeReady };
}
