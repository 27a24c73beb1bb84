import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { parseSync, Visitor } from "vite";

/** The workspaces that each may import. */
const BELOW: Record<string, string[]> = {
  core: [],
  engine: ["core"],
  pi: ["core", "engine"],
  "adapter-kit": ["core", "engine"],
  inspector: ["core", "engine", "pi", "adapter-kit"],
  cli: ["core", "engine", "pi", "adapter-kit", "inspector"],
  desktop: ["core", "engine", "pi", "adapter-kit", "inspector"],
};

/** Libraries that do no I/O, and so may be used in core. */
const PURE_LIBRARIES = ["porter2", "picomatch", "zod", "diff", "jsonc-parser"];

const RENDERER = "apps/desktop/renderer/";

interface Import {
  specifier: string;
  typesOnly: boolean;
  offset: number;
}

/** One line for each import in this file that crosses a boundary. `file` is from the project's root, with slashes. */
export function importViolations(file: string, source: string): string[] {
  return importsOf(file, source).flatMap((found) => {
    const fault = faultOf(file, found);
    return fault
      ? [`${file}:${source.slice(0, found.offset).split("\n").length} imports ${found.specifier}: ${fault}`]
      : [];
  });
}

function faultOf(file: string, { specifier, typesOnly }: Import): string | undefined {
  const [group, workspace = ""] = file.split("/");
  const below = BELOW[workspace];
  if (!below) return `${workspace} has no place in scripts/import-direction.ts`;
  const isTest = /\.test\.tsx?$/.test(file);
  const inRenderer = file.startsWith(RENDERER) && !isTest;

  if (specifier.startsWith(".")) {
    const target = posix.join(posix.dirname(file), specifier);
    if (target === "package.json" || (isTest && !/^(packages|apps)\//.test(target))) return undefined;
    if (!target.startsWith(`${group}/${workspace}/`)) return "a relative import may not leave its package";
    const crossesProcesses = target.startsWith(RENDERER) !== file.startsWith(RENDERER);
    return crossesProcesses && !typesOnly ? "the renderer and the shell share only types" : undefined;
  }

  const [scope = "", name = ""] = specifier.split("/");
  if (scope === "@plimsoll") {
    if (!below.includes(name)) return `${workspace} may import ${below.join(", ") || "no other package"}`;
    return inRenderer && !typesOnly ? "the renderer takes only types, with `import type`" : undefined;
  }
  if (isTest) return undefined;
  if (workspace === "core" && !PURE_LIBRARIES.includes(scope)) return `core uses only ${PURE_LIBRARIES.join(", ")}`;
  if (scope === "@earendil-works" && workspace !== "pi") return "only packages/pi knows Pi";
  if (scope === "electron" && workspace !== "desktop") return "only apps/desktop knows Electron";
  const needsNode = isBuiltin(specifier) || ["electron", "better-sqlite3"].includes(scope);
  return inRenderer && needsNode ? "the renderer runs in a browser" : undefined;
}

function importsOf(file: string, source: string): Import[] {
  const imports: Import[] = [];
  const add = (node: { start: number; value?: unknown } | null | undefined, typesOnly: boolean): void => {
    if (typeof node?.value === "string") imports.push({ specifier: node.value, typesOnly, offset: node.start });
  };
  new Visitor({
    // `import { type A }` still loads the module, so it does not count as types only.
    ImportDeclaration: (node): void => add(node.source, node.importKind === "type"),
    ExportNamedDeclaration: (node): void => add(node.source, node.exportKind === "type"),
    ExportAllDeclaration: (node): void => add(node.source, node.exportKind === "type"),
    ImportExpression: (node): void => add(node.source, false),
    TSImportType: (node): void => add(node.source, true),
  }).visit(parseSync(file, source).program);
  return imports;
}
