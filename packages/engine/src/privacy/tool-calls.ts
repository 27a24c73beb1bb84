import { readFileSync, statSync } from "node:fs";
import type { Message } from "@plimsoll/core/history/message";
import { MEMORY_TOOL } from "@plimsoll/core/memory/tool";
import { WITHHELD_TEXT } from "@plimsoll/core/privacy/levels";
import { PLACEHOLDER, type Secret } from "@plimsoll/core/privacy/secrets";
import { mapStrings, stringsIn } from "@plimsoll/core/privacy/strings";
import { isRecallTool } from "@plimsoll/core/recall/tools";
import { printable } from "../text/printable.ts";
import { fileAt, wasMadeUpBy, wasReadFrom } from "./secret-origins.ts";
import { findSecrets } from "./secret-scanner.ts";

const LARGEST_FILE = 50_000_000;
const LONGEST_SHOWN = 2000;
/** What means the same to a shell in quotes and out of them. */
const SHELL_SAFE = /^[\w@%+=:,./!^-]+$/;
/** A placeholder that a fold has cut, or that the model has shortened or miscopied. */
const DAMAGED = new RegExp(`(?!${PLACEHOLDER.source})(?:REDACTED_SECRET|redacted_secret)\\w*`, "g");
const COPY_INSTEAD = "Copy the value with a command that does not print it, or ask the user to enter it.";

interface KnownSecrets {
  secretOf(placeholder: string): Secret | undefined;
  /** The branch as it is stored. */
  unfiltered(): readonly Message[];
  /** The `provider/id` of the model that made the call. */
  caller(): string;
}

interface ToolCall {
  toolName: string;
  /** Changed in place, so it must be a copy of the stored arguments. */
  input: object;
}

interface ToolSurroundings {
  cwd: string;
  /** Whether there is a user to ask. */
  hasUI: boolean;
  ui: { confirm(title: string, question: string, options: { signal?: AbortSignal }): Promise<boolean> };
  signal?: AbortSignal;
}

interface Refusal {
  block: true;
  reason: string;
}

/** Where a call would put a secret. */
interface Use {
  /** An answer holds for all later uses with this key. */
  key: string;
  description: string;
  /** For an edit or a write: what the file holds now. */
  fileText: string;
  file?: string;
}

/**
 * Turns placeholders in a call's arguments back into their values, so that redaction never damages a file. A tool runs
 * on a copy of the arguments, so the stored call keeps its placeholders.
 */
export class ToolCallGuard {
  readonly #known: KnownSecrets;
  readonly #answers = new Map<string, boolean>();

  constructor(known: KnownSecrets) {
    this.#known = known;
  }

  /** If this throws, the call must not run. */
  async beforeTool(event: ToolCall, context: ToolSurroundings): Promise<Refusal | undefined> {
    const { toolName, input } = event;
    const texts = isRecallTool(toolName) || toolName === MEMORY_TOOL.name ? [] : stringsIn(input);
    const found = (pattern: RegExp): string[] => [...new Set(texts.flatMap((text) => text.match(pattern) ?? []))];
    const [placeholders, gaps, damaged] = [found(PLACEHOLDER), found(WITHHELD_TEXT), found(DAMAGED)];
    if (placeholders.length + gaps.length + damaged.length === 0) return undefined;

    const use = useOf(toolName, input, context.cwd);
    // A file about redaction may really hold these words.
    const meant = placeholders.filter((name) => !use.fileText.includes(name) || this.#known.secretOf(name));
    if (gaps.some((gap) => !use.fileText.includes(gap))) {
      return blocked(
        "It holds the note that stands for withheld text, which cannot be restored. Edit only the text around that part, and leave the note out.",
      );
    }
    const unknown = meant.find((name) => !this.#known.secretOf(name)) ?? damaged.find((word) => doesHarm(word, use));
    if (unknown) {
      return blocked(
        `${unknown} is not a placeholder from this session. Read the file again and copy it exactly, or ask the user for the value.`,
      );
    }
    const secrets = meant.flatMap((name) => this.#known.secretOf(name) ?? []);
    const unsafe = "command" in input ? secrets.find(({ value }) => !SHELL_SAFE.test(value)) : undefined;
    if (unsafe)
      return blocked(`The value of ${unsafe.placeholder} has characters that a shell would change. ${COPY_INSTEAD}`);
    for (const secret of secrets) {
      if (this.#needsNoConsent(secret, use, context)) this.#answers.set(keyOf(secret, use), true);
    }
    const objection = await this.#objection(secrets, use, context);
    if (objection) return blocked(objection);

    const values = new Map(secrets.map(({ placeholder, value }) => [placeholder, value]));
    Object.assign(
      input,
      mapStrings(input, (text) => text.replace(PLACEHOLDER, (name) => values.get(name) ?? name)),
    );
    return undefined;
  }

  #needsNoConsent({ value }: Secret, { file, fileText }: Use, { cwd }: ToolSurroundings): boolean {
    const messages = this.#known.unfiltered();
    const isItsFile = file !== undefined && (fileText.includes(value) || wasReadFrom(messages, value, file, cwd));
    return isItsFile || wasMadeUpBy(messages, value, this.#known.caller());
  }

  async #objection(secrets: Secret[], use: Use, { hasUI, ui, signal }: ToolSurroundings): Promise<string | undefined> {
    const unasked = secrets.filter((secret) => !this.#answers.has(keyOf(secret, use)));
    if (unasked[0] && !hasUI) {
      return `${unasked[0].placeholder} stands for a secret. Using it outside the file that holds it needs the user's consent, and nobody can be asked in this mode. ${COPY_INSTEAD}`;
    }
    if (unasked.length > 0) {
      const names = unasked.slice(0, 3).map(({ placeholder, rule }) => `${placeholder} (${rule})`);
      const more = unasked.length > names.length ? ` and ${unasked.length - names.length} more` : "";
      const question = `The model wants the real value of ${names.join(", ")}${more} put ${use.description}`;
      const answer = await ui.confirm("Use a secret?", question.split("\n").map(printable).join("\n"), { signal });
      if (signal?.aborted) return "The user stopped the turn.";
      for (const secret of unasked) this.#answers.set(keyOf(secret, use), answer);
    }
    const refused = secrets.find((secret) => !this.#answers.get(keyOf(secret, use)));
    return (
      refused &&
      `The user did not allow ${refused.placeholder} to be used there. Go on without it, or ask them what to do.`
    );
  }
}

function keyOf({ placeholder }: Secret, { key }: Use): string {
  return `${placeholder} ${key}`;
}

/** Without digits it may be prose about redaction, which is harmless in a file that has no secret to lose. */
function doesHarm(word: string, { fileText }: Use): boolean {
  return !fileText.includes(word) && (/T_[0-9a-f]+$/.test(word) || findSecrets(fileText).length > 0);
}

function blocked(reason: string): Refusal {
  return { block: true, reason: `Plimsoll did not run this call. ${reason}` };
}

function useOf(tool: string, input: object, cwd: string): Use {
  const { path, command } = input as { path?: unknown; command?: unknown };
  if ((tool === "edit" || tool === "write") && typeof path === "string") {
    const file = fileAt(path, cwd);
    const stats = statSync(file, { throwIfNoEntry: false });
    const fileText = stats?.isFile() && stats.size <= LARGEST_FILE ? readFileSync(file, "utf8") : "";
    return { key: `file ${file}`, description: `into the file ${file}`, fileText, file };
  }
  const text = typeof command === "string" ? command : JSON.stringify(input);
  const cut = text.length > LONGEST_SHOWN ? `\n… and ${text.length - LONGEST_SHOWN} more characters` : "";
  return {
    key: `${tool} ${targetOf(text)}`,
    description: `into this ${tool} call:\n${text.slice(0, LONGEST_SHOWN)}${cut}`,
    fileText: "",
  };
}

/** Plain `curl` commands that differ only in their URLs' paths have one destination. Any other call is its own. */
function targetOf(text: string): string {
  const isPlainCurl = /^curl [^;&|<>`$\n]*$/.test(text);
  return isPlainCurl
    ? text.replace(/(https?:\/\/[^\s/'"]+)\/[^\s'"]*/g, (url, origin) => (url.includes("REDACTED_") ? url : origin))
    : text;
}
