import { extname } from "node:path";
import { checkDestination } from "@plimsoll/inspector/report/destination";
import { isAppAddress } from "./addresses.ts";
import type { ElectronParts } from "./electron-parts.ts";

/** An export is a download, as in a browser. Electron writes it, but its own dialog would let it replace a session. */
export function offerToSaveDownloads(electron: ElectronParts): void {
  const tell = (detail: string): void =>
    void electron.dialog.showMessageBox({ type: "error", message: "The export was not saved", detail });
  electron.session().on("will-download", (event, item) => {
    if (!isAppAddress(item.getInitiatorOrigin())) return event.preventDefault();
    const name = item.getFilename();
    const extension = extname(name).slice(1);
    // A path can be set only while this event lasts.
    const path = electron.dialog.showSaveDialogSync({
      title: "Export",
      defaultPath: name,
      filters: [{ name: `${extension.toUpperCase()} files`, extensions: [extension] }],
      properties: ["createDirectory", "showOverwriteConfirmation"],
    });
    if (!path) return event.preventDefault();
    try {
      checkDestination(path);
    } catch (error) {
      event.preventDefault();
      return tell((error as Error).message);
    }
    item.setSavePath(path);
    item.once("done", (_event, state) => {
      if (state === "interrupted") tell(`${path} could not be written. Check the folder's permissions and free space.`);
    });
  });
}
