// Session files with whatever content a test needs. Entries are numbered e1, e2… and each follows the last.
export const HOSTILE = '<img src=x onerror="console.error(1)"><b>bold</b>';

const message = (fields: object) => ({ type: "message", message: fields });

export const user = (content: string | object[]) => message({ role: "user", content });

/** A call with a prompt of 1,000 tokens, 750 of them cached. */
export function reply(
  content: string | object[],
  { cost = 0.01, ...fields }: { cost?: number; [field: string]: unknown } = {},
) {
  return message({
    role: "assistant",
    provider: "mock",
    model: "large",
    content: typeof content === "string" ? [{ type: "text", text: content }] : content,
    usage: { input: 250, output: 10, cacheRead: 750, cacheWrite: 0, cost: { input: cost, total: cost } },
    stopReason: "stop",
    ...fields,
  });
}

/** A call to a tool, and its result. */
export function exchange(name: string, args: object, text: string) {
  return [
    reply([{ type: "toolCall", id: "call", name, arguments: args }]),
    message({ role: "toolResult", toolCallId: "call", toolName: name, content: [{ type: "text", text }] }),
  ];
}

/** An entry given as a string is written as it is. `day` is in January 2026. */
export function sessionFile(
  { day = 5, ...header }: { day?: number; [field: string]: unknown },
  entries: (object | string)[],
) {
  const timestamp = (second: number) => new Date(Date.UTC(2026, 0, day, 9, 0, second));
  let count = 0;
  const lines = entries.map((entry) => {
    if (typeof entry === "string") return entry;
    const parentId = count === 0 ? null : `e${count}`;
    return JSON.stringify({ id: `e${++count}`, parentId, timestamp: timestamp(count), ...entry });
  });
  const first = { type: "session", version: 3, id: "session", cwd: "/work", timestamp: timestamp(0), ...header };
  return `${[JSON.stringify(first), ...lines].join("\n")}\n`;
}
