// npm runs this after `npm install`. Pi installs from git without dev dependencies, and never runs `build`.
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, relative } from "node:path";
import { dependenciesAreCurrent } from "./dependencies.js";
import { fromRoot, run } from "./project.js";
import { thisNodeWillDo } from "./toolchain.js";

const BUILD = ["scripts/bootstrap/run.js", "scripts/build.ts"];
const NOT_COPIED = [".git", ".toolchain", "dist", "release"];

/** @returns {number} */
function buildInTemporaryCopy() {
  const copy = mkdtempSync(join(tmpdir(), "plimsoll-build-"));
  try {
    cpSync(fromRoot(), copy, {
      recursive: true,
      filter: (path) => basename(path) !== "node_modules" && !NOT_COPIED.includes(relative(fromRoot(), path)),
    });
    const status = run(process.execPath, BUILD, { cwd: copy });
    if (status !== 0) return status;
    rmSync(fromRoot("dist"), { recursive: true, force: true });
    cpSync(join(copy, "dist"), fromRoot("dist"), { recursive: true });
    return 0;
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

if (!existsSync(fromRoot("node_modules/electron-vite"))) {
  process.exitCode = buildInTemporaryCopy();
} else if (thisNodeWillDo() && dependenciesAreCurrent()) {
  process.exitCode = run(process.execPath, BUILD);
}
// Otherwise the first `npm start`, `npm test` or `npm run build` gets what is missing, and builds.
