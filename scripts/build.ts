// Writes dist/. With names as arguments, it builds only those parts.
import { declarationsPart } from "./build/declarations-part.ts";
import { desktopPart } from "./build/desktop-part.ts";
import { grammarsPart } from "./build/grammars-part.ts";
import { nodeParts } from "./build/node-bundles.ts";
import { buildIfChanged } from "./build/part.ts";

const library = {
  library: "packages/adapter-kit/src/plimsoll.ts",
  "library-reference-adapter": "packages/adapter-kit/src/reference-adapter.ts",
  "library-conformance": "packages/adapter-kit/src/conformance.ts",
};

const parts = [
  ...nodeParts({
    cli: { entry: "apps/cli/src/bin.ts", target: "node12.20", banner: {} },
    commands: { entry: "apps/cli/src/main.ts", splitting: true },
    extension: { entry: "packages/pi/src/extension/entry.ts", banner: {} },
    engine: { entry: "packages/pi/src/extension/engine.ts" },
    privacy: { entry: "packages/pi/src/extension/privacy/alone.ts" },
    "project-indexer": { entry: "packages/engine/src/project/indexer.ts" },
    embedder: { entry: "packages/engine/src/semantic/embedding-worker.ts" },
    worker: { entry: "packages/inspector/src/workers/worker.ts", splitting: true },
    library: { entry: library.library, entryPoints: library, splitting: true },
  }),
  declarationsPart(Object.values(library)),
  grammarsPart,
  desktopPart("renderer"),
  desktopPart("main", ["packages", "apps/desktop/preload"]),
  desktopPart("preload"),
];

const names = process.argv.slice(2);
const unknown = names.find((name) => !parts.some((part) => part.name === name));
if (unknown) {
  console.error(`No part is named ${unknown}. The parts are ${parts.map((part) => part.name).join(", ")}.`);
  process.exit(1);
}

// The version guard refuses an entry and an engine that were not built together.
const PAIR = ["extension", "engine"];
if (names.some((name) => PAIR.includes(name))) names.push(...PAIR);

// One broken part does not keep the others from being built.
for (const part of parts.filter(({ name }) => names.length === 0 || names.includes(name))) {
  await buildIfChanged(part).catch((error: Error) => {
    console.error(`Could not build ${part.name}: ${error.message}`);
    process.exitCode = 1;
  });
}
