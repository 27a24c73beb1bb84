import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { markOf } from "@plimsoll/core/project/excerpts";
import type { Declaration } from "@plimsoll/core/project/source";
import { Language, type Node, Parser } from "web-tree-sitter";
import { GRAMMARS, type Grammar } from "./grammars.ts";

/** A file that takes longer is left to line windows. */
const PARSE_MS = 5000;
const DEEPEST = 40;
const PREAMBLE = /comment$|^attribute_item$|^decorator$/;
const IDENTIFIER = /^[\p{L}_$][\p{L}\p{N}_$]{0,99}$/u;

/** Finds a file's declarations. Each grammar is loaded when its first file comes. */
export class DeclarationParser {
  readonly #folder: string;
  readonly #parsers = new Map<Grammar, Parser>();

  constructor(grammarFolder: string) {
    this.#folder = grammarFolder;
  }

  async parse(path: string, lines: readonly string[]): Promise<Declaration[]> {
    const extension = extname(path).slice(1).toLowerCase();
    const grammar = GRAMMARS.find(({ extensions }) => extensions.includes(extension));
    if (!grammar) return [];
    const parser = this.#parsers.get(grammar) ?? (await this.#load(grammar));
    const deadline = Date.now() + PARSE_MS;
    parser.reset();
    const tree = parser.parse(`${lines.join("\n")}\n`, null, { progressCallback: () => Date.now() > deadline });
    try {
      return tree ? declarationsUnder(tree.rootNode, { grammar, lines, owner: "", depth: 0 }) : [];
    } finally {
      tree?.delete();
    }
  }

  async #load(grammar: Grammar): Promise<Parser> {
    await Parser.init();
    const parser = new Parser().setLanguage(await Language.load(readFileSync(join(this.#folder, grammar.file))));
    this.#parsers.set(grammar, parser);
    return parser;
  }
}

interface Walk {
  grammar: Grammar;
  lines: readonly string[];
  owner: string;
  depth: number;
  /** The first line of a wrapper, such as `export` or a decorator, that the next declaration starts with. */
  start?: number;
}

function declarationsUnder(parent: Node, walk: Walk): Declaration[] {
  const { grammar, lines, depth } = walk;
  const found: Declaration[] = [];
  let preamble = walk.start === undefined ? undefined : { start: walk.start, end: Number.POSITIVE_INFINITY };
  let previousEnd = 0;
  for (const node of depth < DEEPEST ? parent.namedChildren : []) {
    const [first, end] = [node.startPosition.row + 1, node.endPosition.row + (node.endPosition.column > 0 ? 1 : 0)];
    const start = preamble && preamble.end >= first - 1 ? preamble.start : first;
    const { type } = node;
    if (PREAMBLE.test(type) || type === "template_parameter_list") {
      // A comment at the end of a line belongs to that line.
      if (first > previousEnd) preamble = { start, end };
      continue;
    }
    [preamble, previousEnd] = [undefined, end];
    const [declares, owns] = [grammar.declarations.includes(type), grammar.owners.includes(type)];
    const named = declares || owns ? nameIn(node) : undefined;
    const name = named?.node.text.replace(/^#/, "") ?? "";
    if (declares && named && IDENTIFIER.test(name) && isDefinition(node)) {
      const line = named.node.startPosition.row + 1;
      found.push({ name, owner: named.owner ?? walk.owner, start, line, end, mark: markOf(lines[line - 1] ?? "") });
    }
    if (!owns && !grammar.wrappers.includes(type) && type !== "ERROR") continue;
    const isGroup = owns || /body|list|block|^preproc|^ERROR/.test(type);
    const inner = { owner: owns ? name : walk.owner, depth: depth + 1, start: isGroup ? undefined : start };
    for (const each of declarationsUnder(node, { ...walk, ...inner })) found.push(each);
  }
  return found;
}

/** Not `struct cart;`, `const cart = require("cart")` or an assignment of a plain value to a property. */
function isDefinition(node: Node): boolean {
  if (node.type.endsWith("_specifier")) return node.childForFieldName("body") !== null;
  const value = node.childForFieldName("value") ?? node.childForFieldName("right");
  if (/^(?:assignment_expression|public_field_definition)$/.test(node.type))
    return /function|class/.test(value?.type ?? "");
  return value?.childForFieldName("function")?.text !== "require";
}

/** Follows a declaration down to its bare name, past pointers, parameters and qualifiers. */
function nameIn(declaration: Node): { node: Node; owner?: string } | undefined {
  let owner = declaration.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0]?.text;
  let node: Node | null = declaration;
  while (node && !node.type.endsWith("identifier")) node = innerName(node);
  while (node?.type === "qualified_identifier") {
    owner = node.childForFieldName("scope")?.text.replace(/<.*/s, "");
    node = node.childForFieldName("name");
  }
  return node ? { node, owner } : undefined;
}

function innerName(node: Node): Node | null {
  const fields = [
    "name",
    "declarator",
    "left",
    "property",
    ...(/^(?:impl_item|generic_type)$/.test(node.type) ? ["type"] : []),
  ];
  for (const field of fields) {
    const child = node.childForFieldName(field);
    if (child) return child;
  }
  return node.type.endsWith("_declarator") ? node.lastNamedChild : null;
}
