/** Carries a dropped file's path from the preload to the main process. */
export const OPEN_DROPPED = "open-dropped";
