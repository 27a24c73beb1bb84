import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInspector } from "@plimsoll/inspector/inspector";
import { expect, onTestFinished, test, vi } from "vitest";
import { startShell } from "../../apps/desktop/main/shell.ts";
import { fromRoot } from "../../scripts/bootstrap/project.js";
import { fileWith, header, jsonLines, scratchFolder } from "../support/session-files.ts";
import { downloadStandIn, electronStandIn } from "./electron-stand-in.ts";

const SAMPLES = fromRoot("resources/samples");
const SHORT = join(SAMPLES, "synthetic-short.jsonl");
const LIST = "plimsoll://app/#/";
const SESSION = /^plimsoll:\/\/app\/#\/session\/\w+/;

const eventually = (read) => expect.poll(read, { timeout: 20_000 });
const preventable = (fields = {}) => ({ preventDefault: vi.fn(), ...fields });

async function realInspector() {
  const home = mkdtempSync(join(tmpdir(), "plimsoll-shell-"));
  const files = { workerFile: fromRoot("dist/worker.js"), rendererDir: fromRoot("dist/renderer"), samplesDir: SAMPLES };
  const inspector = createInspector({ env: {}, cwd: home, home, ...files });
  onTestFinished(async () => {
    await inspector.close();
    rmSync(home, { recursive: true });
  });
  return inspector;
}

function launch(options = {}, standIn = electronStandIn()) {
  const defaults = { platform: "linux", paths: [], preload: "preload.cjs", icon: "", startInspector: realInspector };
  startShell(standIn.electron, { ...defaults, ...options });
  return standIn;
}

async function running(options = {}) {
  const { electron, windows, becomeReady } = launch(options);
  becomeReady();
  await eventually(() => windows.length).toBe(1);
  const menuItem = (label) =>
    electron.setMenu.mock.lastCall[0].flatMap((menu) => menu.submenu ?? []).find((item) => item.label === label);
  return { ...electron, windows, window: windows[0], menuItem };
}

test("one sandboxed window gets the renderer and the API through the app's scheme", async () => {
  const { window, protocol } = await running({ paths: [SHORT] });
  expect(window.url).toMatch(SESSION);
  expect(window.options.webPreferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
  });

  const [, serve] = protocol.handle.mock.lastCall;
  const page = await serve(new Request(window.url));
  expect(page.headers.get("content-security-policy")).toContain("default-src 'none'");
  expect(await page.text()).toContain("<title>Plimsoll</title>");
  const sessions = await serve(new Request("plimsoll://app/api/sessions", { method: "POST", body: "{}" }));
  expect(await sessions.text()).toContain("What do I spend on trains?");
  expect((await serve(new Request("plimsoll://apple/"))).status).toBe(404);
});

test("a file that macOS sends before the app is ready is opened afterwards", async () => {
  const { electron, windows, becomeReady } = launch({ platform: "darwin" });
  const event = preventable();
  electron.app.emit("open-file", event, SHORT);
  becomeReady();
  await eventually(() => windows.map((window) => window.url)).toEqual([expect.stringMatching(SESSION)]);
  expect(event.preventDefault).toHaveBeenCalled();
});

test("a second instance hands over its paths and quits, and the first comes forward on them", async () => {
  const { app, window } = await running();
  const startInspector = vi.fn();
  const second = launch({ paths: [SHORT], startInspector }, electronStandIn({ firstInstance: false })).electron.app;
  expect(second.quit).toHaveBeenCalled();
  expect(startInspector).not.toHaveBeenCalled();

  window.minimized = true;
  app.emit("second-instance", {}, [], "/", second.requestSingleInstanceLock.mock.lastCall[0]);
  await eventually(() => window.url).toMatch(SESSION);
  expect(window.minimized).toBe(false);

  window.focus.mockClear();
  app.emit("second-instance", {}, [], "/", undefined);
  await eventually(() => window.focus).toHaveBeenCalled();
  expect(window.url).toMatch(SESSION);
});

test("the File menu opens a file or a folder", async () => {
  const { dialog, window, menuItem } = await running();
  dialog.showOpenDialog.mockResolvedValueOnce({ canceled: false, filePaths: [SHORT] });
  menuItem("Open File…").click();
  await eventually(() => window.url).toMatch(SESSION);

  dialog.showOpenDialog.mockResolvedValueOnce({ canceled: false, filePaths: [SAMPLES] });
  menuItem("Open Folder…").click();
  await eventually(() => window.url).toBe(LIST);
  expect(dialog.showOpenDialog.mock.lastCall[0].properties).toContain("openDirectory");
});

test("a drop is opened only if it comes from our page and has a path", async () => {
  const { ipcMain, dialog, window } = await running();
  const [, drop] = ipcMain.handle.mock.lastCall;
  await drop({ senderFrame: { url: "https://example.invalid/" } }, SHORT);
  await drop({ senderFrame: { url: LIST } }, "");
  expect(window.url).toBe(LIST);
  expect(dialog.showMessageBox).toHaveBeenCalledOnce();

  await drop({ senderFrame: { url: LIST } }, SHORT);
  expect(window.url).toMatch(SESSION);
});

test("a bad path is named in a dialog, and the good one beside it still opens", async () => {
  const { dialog, window } = await running({ paths: [join(SAMPLES, "missing.jsonl"), SHORT] });
  expect(window.url).toMatch(SESSION);
  expect(dialog.showMessageBox.mock.lastCall[0].detail).toContain("missing.jsonl");
});

test("the window never leaves the app, and only web links reach the system's browser", async () => {
  const { window, shell } = await running();
  const [openWindow] = window.webContents.setWindowOpenHandler.mock.lastCall;
  for (const url of ["https://example.invalid/", "file:///tmp/a.sh", "vscode://file/a", "javascript:1", "no address"]) {
    const navigation = preventable({ url });
    window.webContents.emit("will-frame-navigate", navigation);
    expect(navigation.preventDefault).toHaveBeenCalled();
    expect(openWindow({ url })).toEqual({ action: "deny" });
  }
  expect(shell.openExternal.mock.calls).toEqual([["https://example.invalid/"]]);
});

test("writing to the clipboard is the only permission, and only ours", async () => {
  const session = (await running()).session();
  const [check] = session.setPermissionCheckHandler.mock.lastCall;
  const [request] = session.setPermissionRequestHandler.mock.lastCall;
  for (const [permission, origin, allowed] of [
    ["clipboard-sanitized-write", "plimsoll://app", true],
    ["clipboard-sanitized-write", "https://example.invalid", false],
    ["clipboard-read", "plimsoll://app", false],
    ["media", "plimsoll://app", false],
  ]) {
    const answer = vi.fn();
    request(null, permission, answer, { requestingUrl: `${origin}/#/` });
    expect([check(null, permission, origin), answer.mock.lastCall[0]]).toEqual([allowed, allowed]);
  }
});

test("closing the window quits, except on macOS, where the Dock opens another", async () => {
  const [linux, mac] = [await running(), await running({ platform: "darwin" })];
  for (const { window, app } of [linux, mac]) {
    window.emit("closed");
    app.emit("window-all-closed");
  }
  expect(linux.app.quit).toHaveBeenCalled();
  expect(mac.app.quit).not.toHaveBeenCalled();
  mac.app.emit("activate");
  await eventually(() => mac.windows[1]?.url).toBe(LIST);
});

test("quitting waits for the inspector to close", async () => {
  const closing = Promise.withResolvers();
  const { app } = await running({ startInspector: async () => ({ close: () => closing.promise }) });
  app.emit("will-quit", preventable());
  expect(app.exit).not.toHaveBeenCalled();
  closing.resolve();
  await eventually(() => app.exit).toHaveBeenCalledWith(0);
});

test("a failure to start is shown, and ends the app", async () => {
  const { electron, becomeReady } = launch({ startInspector: () => Promise.reject(new Error("No home folder")) });
  becomeReady();
  await eventually(() => electron.app.exit).toHaveBeenCalledWith(1);
  expect(electron.dialog.showMessageBox.mock.lastCall[0].detail).toBe("No home folder");
});

test("an export gets a save dialog for its format, and only a failed write is reported", async () => {
  const { session, dialog } = await running();
  const chosen = join(scratchFolder(), "figures.csv");
  dialog.showSaveDialogSync.mockReturnValue(chosen);
  for (const state of ["completed", "cancelled", "interrupted"]) {
    const [event, item] = [preventable(), downloadStandIn("plimsoll://app", "plimsoll-report.csv")];
    session().emit("will-download", event, item);
    expect(event.preventDefault).not.toHaveBeenCalled();
    expect(item.setSavePath).toHaveBeenCalledWith(chosen);
    expect(dialog.showSaveDialogSync.mock.lastCall[0]).toMatchObject({
      defaultPath: "plimsoll-report.csv",
      filters: [{ extensions: ["csv"] }],
    });
    item.emit("done", {}, state);
  }
  expect(dialog.showMessageBox.mock.calls).toEqual([
    [expect.objectContaining({ detail: expect.stringContaining(`${chosen} could not be written`) })],
  ]);
});

test("an export is not written over a session, or when its dialog is cancelled", async () => {
  const { session, dialog } = await running();
  const renamed = fileWith(jsonLines([header()]), join(scratchFolder(), "session.json"));
  for (const chosen of [SHORT, renamed, ""]) {
    const [event, item] = [preventable(), downloadStandIn("plimsoll://app", "plimsoll-report.json")];
    dialog.showSaveDialogSync.mockReturnValue(chosen);
    session().emit("will-download", event, item);
    expect([event.preventDefault.mock.calls.length, item.setSavePath.mock.calls]).toEqual([1, []]);
  }
  const refusal = [expect.objectContaining({ detail: expect.stringContaining("is a session file") })];
  expect(dialog.showMessageBox.mock.calls).toEqual([refusal, refusal]);
});

test.each(["", "null", "plimsoll://apple"])("a download that %j started is refused", async (origin) => {
  const event = preventable();
  (await running()).session().emit("will-download", event, downloadStandIn(origin, "report.html"));
  expect(event.preventDefault).toHaveBeenCalled();
});
