import type { ReportFile } from "@plimsoll/inspector/report/formats";

/** The download starts later than the click, and must still find its data. */
const KEEP_DOWNLOAD_MS = 60_000;

/** The desktop app answers a download with its save dialog. */
export function download({ name, mediaType, text }: ReportFile): void {
  const address = URL.createObjectURL(new Blob([text], { type: mediaType }));
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), KEEP_DOWNLOAD_MS);
}
