import { extname } from "node:path";
import { isAppAddress } from "./addresses.ts";
import type { ElectronParts } from "./electron-parts.ts";

/** An export is a download, as in a browser. Electron asks where to put one that is given no path, and writes it. */
export function offerToSaveDownloads(electron: ElectronParts): void {
  electron.session().on("will-download", (event, item) => {
    if (!isAppAddress(item.getInitiatorOrigin())) return event.preventDefault();
    const name = item.getFilename();
    const extension = extname(name).slice(1);
    item.setSaveDialogOptions({
      title: "Export",
      defaultPath: name,
      filters: [{ name: `${extension.toUpperCase()} files`, extensions: [extension] }],
      properties: ["createDirectory", "showOverwriteConfirmation"],
    });
    item.once("done", (_event, state) => {
      if (state !== "interrupted") return;
      const detail = `${item.getSavePath() || name} could not be written. Check the folder's permissions and free space.`;
      void electron.dialog.showMessageBox({ type: "error", message: "The export was not saved", detail });
    });
  });
}
