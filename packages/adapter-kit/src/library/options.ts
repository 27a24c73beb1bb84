export interface EngineOptions {
  /** Holds `plimsoll.json` and the journals. By default it is Pi's agent directory, where the inspector looks. */
  agentDir?: string;
  /** As in `plimsoll.json`. They apply over that file, and a project's file may still make privacy stricter. */
  settings?: Record<string, unknown>;
  /** Finds secrets of your own in a text, besides those of the built-in rules. */
  findSecrets?(text: string): { rule: string; start: number; end: number }[];
  /** Asks the user whether a tool may be given a secret outside the file that holds it. Without this, none is. */
  confirm?(question: string): boolean | Promise<boolean>;
  /** Told once of each setting that does not apply, and each fault that was worked around. By default, a warning. */
  onNotice?(message: string): void;
}
