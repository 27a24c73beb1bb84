/** How far the model and the recent sessions are from being ready. */
export type SemanticStatus =
  | { state: "off" }
  /** The settings ask for something that may not be used. */
  | { state: "refused"; message: string }
  | { state: "failed"; message: string }
  | { state: "loading"; name: string }
  /** In bytes. `total` is 0 if it is not known. */
  | { state: "downloading"; name: string; done: number; total: number }
  /** In sessions. */
  | { state: "indexing"; name: string; done: number; total: number }
  | { state: "ready"; name: string; isRemote: boolean; sessions: number };

/** The places in the numbers that the preparing thread shares. */
export const CELL = { downloaded: 0, size: 1, isOpen: 2, indexed: 3 } as const;

export interface Shortfall {
  /** Why there is no ranking by meaning. */
  notice?: string;
  /** Asking again will get further. */
  isPartial?: boolean;
}
