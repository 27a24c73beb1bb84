// Sessions on which the static order is wrong: each file is edited once, long after it was read, and never again.
import { reply, sessionFile, user } from "../browser/written-session.ts";

const QUEUE = 8;

export function queuedWork(name: string, { steps = 70, header = {}, extra = [] as object[] } = {}) {
  const line = (file: number, at: number) => `  const ${name}Value${file}x${at} = compute("${name}", ${file}, ${at});`;
  const path = (file: number) => `src/${name}-${file}.ts`;
  const entries: object[] = [user(`Work through the ${name} queue.`)];
  let input = 1500;
  const call = (tool: string, values: object, text: string) => {
    const usage = { input, output: 40, cacheRead: 0, cacheWrite: 0, cost: { total: 0 } };
    const content = [{ type: "text", text }];
    entries.push(reply([{ type: "toolCall", id: "call", name: tool, arguments: values }], { usage }), {
      type: "message",
      message: { role: "toolResult", toolCallId: "call", toolName: tool, content },
    });
    input += 60 + Math.round(text.length / 3);
  };
  for (let file = 0; file < steps; file++) {
    call("read", { path: path(file) }, Array.from({ length: 40 }, (_, at) => line(file, at)).join("\n"));
    const oldText = line(file - QUEUE, 7);
    if (file >= QUEUE) call("edit", { path: path(file - QUEUE), oldText, newText: `${oldText} // done` }, "Edited.");
  }
  return sessionFile({ id: name, cwd: `/work/${name}`, ...header }, [...entries, ...extra]);
}
