import { buildOrExit, runCommand } from "./steps.ts";

buildOrExit();
await runCommand(process.argv.slice(2));
