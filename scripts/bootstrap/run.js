// `node scripts/bootstrap/run.js SCRIPT [ARGUMENT…]` gets a new enough Node and the dependencies, then runs SCRIPT.
import { spawn } from "node:child_process";
import { ensureDependencies } from "./dependencies.js";
import { ensureNode } from "./toolchain.js";

const node = ensureNode();
ensureDependencies(node);

const child = spawn(node, process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"]))
  process.on(signal, () => child.kill(signal));
child.on("exit", (status) => process.exit(status ?? 1));

// A signal sent to npm alone ends the shell between us without reaching us, and would leave a server running.
const parent = process.ppid;
setInterval(() => process.ppid === parent || child.kill(), 500).unref();
