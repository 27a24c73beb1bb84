/// <reference types="vite/client" />

interface Window {
  /** What Electron's preload script exposes. A browser has none. */
  plimsoll?: { openDropped(file: File): Promise<unknown> };
}
