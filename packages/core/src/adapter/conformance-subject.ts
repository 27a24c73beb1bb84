import type { Message } from "../history/message.ts";
import type { CompletingAdapter } from "./contract.ts";

/** What an adapter under test is opened on. Each check makes a new one, and deletes its folders afterwards. */
export interface ConformanceFixture {
  /** An empty folder. Store the history here, so that the kit can see that a rebuild leaves it alone. */
  workingDirectory: string;
  /** An empty folder, for settings and journals. */
  agentDir: string;
  /** A remote model, under the default settings. */
  model: { provider: string; id: string; contextWindow: number };
  /** The history to start from. The adapter may give the messages ids and times of its own. */
  messages: readonly Message[];
  /** In place of the network. Pass all that would be sent, as any JSON value. It gives the reply's text. */
  transport(payload: unknown): Promise<string>;
  /** Call this from inside the privacy filtering. It throws when a check wants that to crash. */
  sanitiser(): void;
}

export interface ConformanceSubject {
  runtimeId: string;
  open(fixture: ConformanceFixture): CompletingAdapter | Promise<CompletingAdapter>;
}
