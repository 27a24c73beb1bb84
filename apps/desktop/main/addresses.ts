export const SCHEME = "plimsoll";
export const APP_URL = `${SCHEME}://app/`;

/** Origins cannot be compared: Node's URL gives a custom scheme none. */
export function isAppAddress(url: string | undefined): boolean {
  return `${url}/`.startsWith(APP_URL);
}

/** Links come from session text, and any other scheme could start a program. */
export function isWebAddress(url: string): boolean {
  return /^https?:$/.test(URL.parse(url)?.protocol ?? "");
}
