import type { Message } from "@plimsoll/core/history/message";

type Unstamped<Stored> = Stored extends unknown ? Omit<Stored, "id" | "time"> : never;

/** A message to be stored, which gives it its id and time. */
export type NewMessage = Unstamped<Exclude<Message, { role: "note" }>>;
