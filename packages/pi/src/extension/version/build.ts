/** The build writes this into each bundle. */
declare const PLIMSOLL_BUILD: string | undefined;

const STAMP = /"plimsoll-build:(\d[\w.+-]*)"/;

/** The build that a bundle's text names: the package's version, a plus sign, and a fingerprint of the sources. */
export function buildIn(bundle: string): string | undefined {
  return STAMP.exec(bundle)?.[1];
}

/** The build of whichever bundle holds this module. */
export const BUILD: string =
  (typeof PLIMSOLL_BUILD === "string" && buildIn(JSON.stringify(PLIMSOLL_BUILD))) || "source";
