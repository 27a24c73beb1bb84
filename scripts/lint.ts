import { globSync, readFileSync } from "node:fs";
import { fromRoot } from "./bootstrap/project.js";
import { importViolations } from "./import-direction.ts";
import { runTool } from "./steps.ts";

const sources = globSync("{packages,apps}/**/*.{ts,tsx}", { cwd: fromRoot(), exclude: ["**/node_modules"] });
const violations = sources.flatMap((file) =>
  importViolations(file.replaceAll("\\", "/"), readFileSync(fromRoot(file), "utf8")),
);
for (const violation of violations) console.error(violation);

const failures = [
  violations.length,
  runTool("@biomejs/biome", "biome", ["check", "--error-on-warnings", ...process.argv.slice(2)]),
  runTool("knip", "knip"),
];
process.exitCode = failures.some(Boolean) ? 1 : 0;
