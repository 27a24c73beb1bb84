import { copyFileSync, mkdirSync } from "node:fs";
import { GRAMMARS } from "@plimsoll/engine/project/grammars";
import { fromRoot } from "../bootstrap/project.js";
import { writeLicences } from "./licences.ts";
import type { Part } from "./part.ts";

const GRAMMAR_PACKAGE = "node_modules/@vscode/tree-sitter-wasm";

/** What the project indexer loads: tree-sitter itself, which looks for its binary beside the bundle, and the grammars. */
export const grammarsPart: Part = {
  name: "grammars",
  inputs: ["packages/engine/src/project/grammars.ts"],
  async build(): Promise<string[]> {
    const copies: [from: string, to: string][] = [
      ["node_modules/web-tree-sitter/web-tree-sitter.wasm", "dist/web-tree-sitter.wasm"],
      ...GRAMMARS.map(({ file }): [string, string] => [`${GRAMMAR_PACKAGE}/wasm/${file}`, `dist/grammars/${file}`]),
    ];
    mkdirSync(fromRoot("dist/grammars"), { recursive: true });
    for (const [from, to] of copies) copyFileSync(fromRoot(from), fromRoot(to));
    const sources = copies.map(([from]) => from);
    return [...copies.map(([, to]) => fromRoot(to)), ...writeLicences("grammars", sources)];
  },
};
