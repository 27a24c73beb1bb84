import { fromRoot, run } from "./bootstrap/project.js";
import { buildOrExit } from "./steps.ts";

buildOrExit();
process.exitCode = run(process.execPath, [fromRoot("bench/run.ts"), ...process.argv.slice(2)], {
  cwd: process.env.INIT_CWD,
});
