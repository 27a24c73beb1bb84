import { buildOrExit, runTool } from "./steps.ts";

buildOrExit();
process.exitCode = runTool("electron-builder", "electron-builder", ["--publish", "never", ...process.argv.slice(2)]);
