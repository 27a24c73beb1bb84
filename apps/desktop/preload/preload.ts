import { contextBridge, ipcRenderer, webUtils } from "electron";
import { OPEN_DROPPED } from "./channel.ts";

// It takes a File, not a path, so the page can open only what the user handed to it.
contextBridge.exposeInMainWorld("plimsoll", {
  openDropped: (file: File): Promise<void> => ipcRenderer.invoke(OPEN_DROPPED, webUtils.getPathForFile(file)),
});
