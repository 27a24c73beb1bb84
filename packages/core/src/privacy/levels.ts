import { PRIVACY_LEVELS } from "../config/schema.ts";

export type Level = (typeof PRIVACY_LEVELS)[number];

export function highest(levels: Iterable<Level | undefined>): Level {
  let top: Level = "normal";
  for (const level of levels) if (level && PRIVACY_LEVELS.indexOf(level) > PRIVACY_LEVELS.indexOf(top)) top = level;
  return top;
}

/** Why text has its level. */
export type Cause = "default" | "marker" | "path" | "inherited" | "echo";

export interface Restriction {
  level: Level;
  cause: Cause;
}

/** What a model is sent in place of text that it may not receive. */
export function withheldText(level: Level): string {
  return `[withheld by the user's privacy settings: ${level}]`;
}

export const WITHHELD_TEXT = /\[withheld by the user's privacy settings: [a-z-]{1,10}\]/g;
