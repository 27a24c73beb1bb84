// One Pi process in RPC mode. Pi's own RpcClient passes on our whole environment and cannot answer dialogs.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import type {
  JsonAgentSessionEvent,
  RpcCommand,
  RpcExtensionUIRequest,
  RpcExtensionUIResponse,
  RpcResponse,
} from "@earendil-works/pi-coding-agent";

export const PI_CLI = fileURLToPath(
  new URL("../../node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js", import.meta.url),
);

export type PiRecord =
  | JsonAgentSessionEvent
  | RpcResponse
  | RpcExtensionUIRequest
  | { type: "extension_error"; extensionPath: string; event: string; error: string };

type DataOf<Type> =
  Extract<RpcResponse, { command: Type; success: true }> extends { data: infer Data } ? Data : undefined;

const SHUTDOWN_GRACE_MS = 10_000;

/** With `maxFileKb`, a write past that size is cut short and the next one fails, as on a full disk. Not on Windows. */
export const nodeCommand = (args: string[], maxFileKb?: number): [string, string[]] =>
  maxFileKb === undefined
    ? [process.execPath, args]
    : ["sh", ["-c", `ulimit -f ${2 * maxFileKb} && exec "$@"`, "sh", process.execPath, ...args]];

export function spawnPi(
  args: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
  onRecord: (record: PiRecord) => void,
  maxFileKb?: number,
) {
  const child = spawn(...nodeCommand([PI_CLI, "--mode", "rpc", ...args], maxFileKb), { cwd, env });
  const waiting = new Set<{ matches(record: PiRecord): boolean; resolve(record: PiRecord): void }>();
  let stderr = "";
  let partialLine = "";

  const closed = new Promise((resolve) => child.on("close", (code, signal) => resolve(code ?? signal)));
  const death = closed.then((status) => Promise.reject(new Error(`Pi exited (${status}). ${stderr}`)));
  death.catch(() => {}); // Only those who still wait for a record need to hear of it.
  child.stdin.on("error", () => {});
  child.stderr.setEncoding("utf8").on("data", (text) => {
    stderr += text;
  });
  // Only LF ends a record; readline would also split at U+2028.
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    const [first, ...rest] = text.split("\n");
    partialLine += first;
    for (const piece of rest) {
      const record: PiRecord = JSON.parse(partialLine);
      partialLine = piece;
      onRecord(record);
      for (const waiter of waiting) if (waiter.matches(record) && waiting.delete(waiter)) waiter.resolve(record);
    }
  });

  const write = (record: RpcCommand | RpcExtensionUIResponse) => child.stdin.write(`${JSON.stringify(record)}\n`);

  /** The next record that matches. It may be abandoned. */
  function next(matches: (record: PiRecord) => boolean): Promise<PiRecord> {
    const record = Promise.race([new Promise<PiRecord>((resolve) => waiting.add({ matches, resolve })), death]);
    record.catch(() => {});
    return record;
  }

  return {
    write,
    next,
    stderr: () => stderr,
    async send<Command extends RpcCommand>(command: Command): Promise<DataOf<Command["type"]>> {
      const id = randomUUID();
      write({ ...command, id });
      const response = (await next((record) => record.type === "response" && record.id === id)) as RpcResponse;
      if (!response.success) throw new Error(`${command.type} failed: ${response.error}`);
      return (response as { data?: unknown }).data as DataOf<Command["type"]>;
    },
    async stop(how: "orderly" | "crash" = "orderly") {
      child.stdin.end();
      if (how === "crash") child.kill("SIGKILL");
      const timer = setTimeout(() => child.kill("SIGKILL"), SHUTDOWN_GRACE_MS);
      await closed;
      clearTimeout(timer);
    },
  };
}
