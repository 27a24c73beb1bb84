import type { Message } from "../history/message.ts";
import type { Model } from "../models/model.ts";

/** A runtime's active branch, whole: from its root, and with nothing compacted away. */
export interface HistorySnapshot {
  contract: "runtime-history-v1";
  /**
   * Return the same array for as long as it only grows, and the engine reads just what is new. After any other change
   * return a new array. Never change a message in place. One that is withdrawn stays, as a note with no content.
   */
  messages: readonly Message[];
  /** When the runtime last refreshed the provider's cache without making a call, in epoch milliseconds. */
  cacheWarmedAt?: number;
}

/** The one way into the engine, for Pi and for replay. */
export interface RuntimeAdapter {
  readonly contract: "runtime-adapter-v1";
  readonly runtimeId: string;
  /** What relative paths in tool calls start from. */
  readonly workingDirectory: string;
  snapshotHistory(): HistorySnapshot;
  /** The model that the next call goes to. */
  currentModel(): Model;
}
