/** Providers scale a larger image down to about this. It also stands in where the size cannot be read. */
const LARGEST_MEGAPIXELS = 1.2;

/** The area that a provider bills, read from the header of a base64 PNG or JPEG. */
export function billedMegapixels(base64: string): number {
  const pixels = base64.startsWith("iVBORw0K") ? pngPixels(base64) : base64.startsWith("/9j/") ? jpegPixels(base64) : 0;
  return pixels > 0 ? Math.min(pixels / 1e6, LARGEST_MEGAPIXELS) : LARGEST_MEGAPIXELS;
}

function pngPixels(base64: string): number {
  return uint16At(base64, 18) * uint16At(base64, 22);
}

function jpegPixels(base64: string): number {
  for (let offset = 2; ; offset += 2 + uint16At(base64, offset + 2)) {
    const marker = uint16At(base64, offset);
    if (marker < 0xff00) return 0;
    const startsFrame = marker >= 0xffc0 && marker <= 0xffc3;
    if (startsFrame) return uint16At(base64, offset + 5) * uint16At(base64, offset + 7);
  }
}

/** The big-endian number at a byte offset, or 0 where the data is cut short or is not base64. */
function uint16At(base64: string, offset: number): number {
  const start = Math.floor(offset / 3) * 4;
  const digits = base64.slice(start, start + 8);
  if (!/^[A-Za-z0-9+/]{8}$/.test(digits)) return 0;
  const bytes = atob(digits);
  return (bytes.charCodeAt(offset % 3) << 8) | bytes.charCodeAt((offset % 3) + 1);
}
