import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { fromRoot } from "../bootstrap/project.js";
import type { Part } from "./part.ts";

const SPECIFIER = /(?<=from |import\()"([^"]+)"/g;

/** Writes to `dist/types/` the declarations that some entries lead to. They may import nothing but each other. */
export function declarationsPart(entries: string[]): Part {
  return {
    name: "types",
    inputs: ["packages/adapter-kit", "packages/core", "packages/engine"],
    async build(): Promise<string[]> {
      const scratch = mkdtempSync(join(tmpdir(), "plimsoll-types-"));
      try {
        emit(entries, scratch);
        const modules = new Set(entries.map((entry) => entry.replace(/^packages\/|\.ts$/g, "")));
        const written: string[] = [];
        for (const module of modules) {
          const text = readFileSync(join(scratch, `${module}.d.ts`), "utf8").replace(SPECIFIER, (_, specifier) => {
            const target = moduleOf(specifier, module);
            modules.add(target);
            return `"./${posix.relative(posix.dirname(module), target)}.js"`;
          });
          const path = fromRoot("dist/types", `${module}.d.ts`);
          mkdirSync(dirname(path), { recursive: true });
          writeFileSync(path, text);
          written.push(path);
        }
        return written;
      } finally {
        rmSync(scratch, { recursive: true, force: true });
      }
    },
  };
}

function emit(entries: string[], outDir: string): void {
  const paths = Object.fromEntries(
    ["core", "engine"].map((name) => [`@plimsoll/${name}/*`, [fromRoot("packages", name, "src/*.ts")]]),
  );
  const emitting = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, types: [] };
  const compilerOptions = { ...emitting, rootDir: fromRoot("packages"), outDir, paths };
  const config = {
    extends: fromRoot("tsconfig.json"),
    compilerOptions,
    include: [],
    files: entries.map((entry) => fromRoot(entry)),
  };
  writeFileSync(join(outDir, "tsconfig.json"), JSON.stringify(config));
  execFileSync(process.execPath, [fromRoot("node_modules/typescript/bin/tsc"), "-p", outDir], {
    stdio: ["ignore", 2, 2],
  });
}

/** From `packages/`, with no extension. */
function moduleOf(specifier: string, importer: string): string {
  if (specifier.startsWith(".")) return posix.join(posix.dirname(importer), specifier.replace(/\.ts$/, ""));
  if (specifier.startsWith("@plimsoll/")) return specifier.replace(/^@plimsoll\/([^/]+)/, "$1/src");
  throw new Error(`The library's types lead through ${importer} to ${specifier}, which its users do not have.`);
}
