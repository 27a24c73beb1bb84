import { join } from "node:path";
import { createInspector } from "@plimsoll/inspector/inspector";
import { app, BrowserWindow, dialog, ipcMain, Menu, nativeTheme, protocol, session, shell } from "electron";
import type { ElectronParts } from "./electron-parts.ts";
import { launchPaths } from "./launch-paths.ts";
import { withLoginVariables } from "./login-environment.ts";
import { startShell } from "./shell.ts";

const root = join(import.meta.dirname, "..");
/** Worker threads, and what they load or read, are packaged beside the archive. */
const unpackedRoot = root.replace(/app\.asar$/, "app.asar.unpacked");

const electron: ElectronParts = {
  app,
  dialog,
  ipcMain,
  nativeTheme,
  protocol,
  shell,
  session: () => session.defaultSession,
  createWindow: (options) => new BrowserWindow(options),
  setMenu: (template) => Menu.setApplicationMenu(Menu.buildFromTemplate(template)),
  popUpMenu: (template) => Menu.buildFromTemplate(template).popup(),
};

startShell(electron, {
  platform: process.platform,
  paths: launchPaths(process.argv, process.cwd(), app.isPackaged),
  preload: join(root, "dist/preload.cjs"),
  icon: join(root, "resources/icon.png"),
  startInspector: async () =>
    createInspector({
      env: await withLoginVariables(process.env),
      cwd: process.cwd(),
      workerFile: join(unpackedRoot, "dist/worker.js"),
      rendererDir: join(root, "dist/renderer"),
      samplesDir: join(unpackedRoot, "resources/samples"),
    }),
});
