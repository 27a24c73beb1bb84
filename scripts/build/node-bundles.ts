import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { BuildOptions, Plugin } from "esbuild";
import { fromRoot } from "../bootstrap/project.js";
import { writeLicences } from "./licences.ts";
import type { Part } from "./part.ts";

export interface NodeBundle extends Pick<BuildOptions, "entryPoints" | "splitting" | "target" | "banner"> {
  entry: string;
}

// Bundled CommonJS libraries call `require` for Node's own modules.
const REQUIRE = `import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);`;

/** One part for each bundle, written to `dist/NAME.js`. */
export function nodeParts(bundles: Record<string, NodeBundle>): Part[] {
  return Object.entries(bundles).map(([name, { entry, ...overrides }]) => ({
    name,
    inputs: ["packages", "apps/cli"],
    async build(fingerprint): Promise<string[]> {
      const { version } = JSON.parse(readFileSync(fromRoot("package.json"), "utf8"));
      const esbuild = await import("esbuild");
      const { metafile } = await esbuild.build({
        absWorkingDir: fromRoot(),
        entryPoints: { [name]: entry },
        outdir: "dist",
        // Chunks stay in dist/ itself, so that `import.meta.url` leads to worker.js and renderer/ from any of them.
        chunkNames: `${name}-[hash]`,
        bundle: true,
        platform: "node",
        format: "esm",
        target: "node22.19",
        // Some libraries' CommonJS builds hide their own imports from bundlers.
        mainFields: ["module", "main"],
        banner: { js: REQUIRE },
        define: {
          // These parts share their inputs, so the extension's entry and its engine agree if they were built together.
          PLIMSOLL_BUILD: JSON.stringify(`plimsoll-build:${version}+${fingerprint.slice(0, 8)}`),
        },
        external: ["better-sqlite3"],
        plugins: [keepBundlesApart(bundles)],
        metafile: true,
        logLevel: "warning",
        ...overrides,
      });
      const written = Object.keys(metafile.outputs).map((file) => fromRoot(file));
      return [...written, ...writeLicences(name, Object.keys(metafile.inputs))];
    },
  }));
}

/** A relative `import()` of another bundle's entry loads that bundle, which is how a thin entry stays thin. */
function keepBundlesApart(bundles: Record<string, NodeBundle>): Plugin {
  const names = new Map(Object.entries(bundles).map(([name, { entry }]) => [fromRoot(entry), name]));
  return {
    name: "keep-bundles-apart",
    setup(build): void {
      build.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, resolveDir, path }) => {
        const name = kind === "dynamic-import" && names.get(resolve(resolveDir, path));
        return name ? { path: `./${name}.js`, external: true } : undefined;
      });
    },
  };
}
