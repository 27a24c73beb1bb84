import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { LiveSession } from "../live-session.ts";

export interface Invocation {
  session: LiveSession;
  context: ExtensionCommandContext;
  pi: ExtensionAPI;
  /** All that follows the subcommand's name and one space, exactly as typed. */
  text: string;
  /** The same, split at white space. */
  words: string[];
}

/** Plain text, the answer first. An item may hold several lines, as a table does. */
export type Lines = string[];

export interface Subcommand {
  /** One line, for help and completions. */
  summary: string;
  /** Its arguments, such as `[all]`. Without this, arguments are refused. */
  usage?: string;
  /** The words that may come first among its arguments, for completions. */
  choices?: readonly string[];
  /** Whether it also runs while `enabled` is false. */
  whileDisabled?: true;
  /** It calls no model and adds nothing to the context. What it throws is shown as an error. */
  run(invocation: Invocation): Lines | Promise<Lines>;
}

/** Labelled values, one a line. Those without a value are left out. */
export function facts(rows: readonly (readonly [string, string | undefined | false])[]): Lines {
  const shown = rows.filter(([, value]) => value);
  const width = Math.max(...shown.map(([label]) => label.length));
  return shown.map(([label, value]) => `${label.padEnd(width)}  ${value}`);
}

/** Text for a table's last column, cut so that its row takes one line beside `otherColumns` characters. */
export function shortened(text: string, otherColumns: number): string {
  const room = Math.max(30, (process.stdout.columns ?? 120) - otherColumns - 2);
  const characters = [...text];
  return characters.length <= room ? text : `${characters.slice(0, room - 1).join("")}…`;
}
