import type { Inspector } from "@plimsoll/inspector/inspector";
import type { OpenDialogOptions } from "electron";
import * as z from "zod";
import { OPEN_DROPPED } from "../preload/channel.ts";
import { APP_URL, isAppAddress, SCHEME } from "./addresses.ts";
import { offerToSaveDownloads } from "./downloads.ts";
import type { ElectronParts, ShellWindow } from "./electron-parts.ts";
import { applicationMenu } from "./menu.ts";
import { openWindow, restrictSession, type WindowFiles } from "./window.ts";

export interface ShellOptions extends WindowFiles {
  platform: NodeJS.Platform;
  /** Absolute paths from the command line. */
  paths: string[];
  startInspector(): Promise<Inspector>;
}

/** A second instance sends its own reading of its command line, since Chromium reorders the `argv` that it passes on. */
const handOver = z.object({ paths: z.array(z.string()) }).catch({ paths: [] });

// Pi keeps its sessions under a hidden folder.
const FILE_DIALOG: OpenDialogOptions = {
  properties: ["openFile", "multiSelections", "showHiddenFiles"],
  filters: [
    { name: "Pi sessions", extensions: ["jsonl"] },
    { name: "All files", extensions: ["*"] },
  ],
};
const FOLDER_DIALOG: OpenDialogOptions = { properties: ["openDirectory", "showHiddenFiles"] };

/** Call it before Electron is ready, and never await readiness at the top of a module: Electron would wait for ever. */
export function startShell(electron: ElectronParts, options: ShellOptions): void {
  const { app, protocol } = electron;
  if (!app.requestSingleInstanceLock({ paths: options.paths })) {
    app.quit();
    return;
  }
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);

  const started = Promise.all([options.startInspector(), app.whenReady()])
    .then(([inspector]) => new Shell(electron, options, inspector))
    .catch(async (error: Error) => {
      await app.whenReady();
      await electron.dialog.showMessageBox({
        type: "error",
        message: "Plimsoll could not start",
        detail: error.message,
      });
      app.exit(1);
    });
  const open = (paths: string[]): void => void started.then((shell) => shell?.open(paths));

  open(options.paths);
  // macOS may send this before the app is ready.
  app.on("open-file", (event, path) => {
    event.preventDefault();
    open([path]);
  });
  app.on("second-instance", (_event, _argv, _cwd, data) => open(handOver.parse(data).paths));
  app.on("activate", () => open([]));
  app.on("window-all-closed", () => {
    if (options.platform !== "darwin") app.quit();
  });
}

/** The running app: one inspector, and at most one window on it. */
class Shell {
  readonly #electron: ElectronParts;
  readonly #files: WindowFiles;
  readonly #inspector: Inspector;
  #window: ShellWindow | undefined;

  constructor(electron: ElectronParts, options: ShellOptions, inspector: Inspector) {
    this.#electron = electron;
    this.#files = options;
    this.#inspector = inspector;

    restrictSession(electron.session());
    offerToSaveDownloads(electron);
    electron.protocol.handle(SCHEME, (request) =>
      isAppAddress(request.url) ? inspector.fetch(request) : new Response(null, { status: 404 }),
    );
    electron.ipcMain.handle(OPEN_DROPPED, async ({ senderFrame }, path: unknown) => {
      if (!isAppAddress(senderFrame?.url)) return;
      // An empty path would mean the working directory.
      if (typeof path !== "string" || path === "") await this.#warn("What was dropped is not a file on this computer.");
      else await this.open([path]);
    });
    electron.setMenu(
      applicationMenu(options.platform, {
        chooseFile: (): void => void this.#choose(FILE_DIALOG),
        chooseFolder: (): void => void this.#choose(FOLDER_DIALOG),
        go: (hash): void => this.#show(hash),
      }),
    );
    electron.app.on("will-quit", (event) => {
      event.preventDefault();
      void inspector.close().finally(() => electron.app.exit(0));
    });
  }

  /** Brings the window forward, on what was opened. One bad path does not hold up the others. */
  async open(paths: string[]): Promise<void> {
    const hashes: string[] = [];
    const faults: string[] = [];
    for (const path of paths) {
      try {
        hashes.push((await this.#inspector.openPath(path)).hash);
        this.#electron.app.addRecentDocument(path);
      } catch (error) {
        faults.push(error instanceof Error ? error.message : String(error));
      }
    }
    this.#show(hashes.length > 1 ? "#/" : hashes[0]);
    if (faults.length > 0) await this.#warn(faults.join("\n"));
  }

  #show(hash: string | undefined): void {
    const existing = this.#window;
    const window = existing ?? this.#newWindow();
    if (window.isMinimized()) window.restore();
    window.focus();
    // A load that a later one overtakes rejects, which is no fault.
    if (hash || !existing) window.loadURL(APP_URL + (hash ?? "#/")).catch(console.error);
  }

  #newWindow(): ShellWindow {
    this.#window = openWindow(this.#electron, this.#files);
    this.#window.on("closed", () => {
      this.#window = undefined;
    });
    return this.#window;
  }

  async #choose(dialog: OpenDialogOptions): Promise<void> {
    const { canceled, filePaths } = await this.#electron.dialog.showOpenDialog(dialog);
    if (!canceled) await this.open(filePaths);
  }

  async #warn(detail: string): Promise<void> {
    await this.#electron.dialog.showMessageBox({ type: "warning", message: "Plimsoll could not open that", detail });
  }
}
