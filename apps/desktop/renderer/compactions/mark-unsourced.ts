import type { ExtraProps } from "react-markdown";

type Element = NonNullable<ExtraProps["node"]>;
type Child = Element["children"][number];

const PHRASE = /("[^"]+"|“[^“”]+”)/;

/** A Markdown plugin that marks these values wherever they are quoted outside a fenced block. */
export function markUnsourced(values: readonly string[]): (tree: Pick<Element, "children">) => void {
  const wanted = new Set(values);
  function marked(node: Child): Child[] {
    if (node.type === "text") {
      return node.value.split(PHRASE).map((value, index) => {
        const text = { type: "text", value } as const;
        return index % 2 === 1 && wanted.has(value.slice(1, -1).trim()) ? mark(text) : text;
      });
    }
    if (node.type !== "element" || node.tagName === "pre") return [node];
    if (node.tagName !== "code") return [{ ...node, children: node.children.flatMap(marked) }];
    const [text] = node.children;
    return [text?.type === "text" && wanted.has(text.value.trim()) ? mark(node) : node];
  }
  return (tree) => {
    tree.children = tree.children.flatMap(marked);
  };
}

function mark(child: Child): Element {
  const properties = { className: ["unsourced"], title: "Not found in the history before this summary" };
  return { type: "element", tagName: "mark", properties, children: [child] };
}
