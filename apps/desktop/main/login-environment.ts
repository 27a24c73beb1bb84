import { execFile } from "node:child_process";

const PATIENCE_MS = 3000;

/**
 * Adds the variables of the user's shell profile. An app started from the Dock or a launcher has not read that profile,
 * and would look for sessions in the wrong place, and miss the key of an embedding endpoint.
 */
export async function withLoginVariables(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const { SHELL: shell, TERM: terminal } = env;
  if (!shell || (terminal && terminal !== "dumb" && terminal !== "linux")) return env;

  const printed = await new Promise<string>((settle) => {
    // An interactive shell ignores SIGTERM. One that fails or hangs just adds nothing.
    const options = { env, timeout: PATIENCE_MS, killSignal: "SIGKILL" } as const;
    const child = execFile(shell, ["-ilc", "echo; env"], options, (_error, stdout) => settle(stdout));
    child.stdin?.end();
  });
  const variables = [...printed.matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]);
  return { ...Object.fromEntries(variables), ...env };
}
