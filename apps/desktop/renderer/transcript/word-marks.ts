const MAX_MARKS = 500;

/** Matches any of the words as plain text, in any case, the longest first. Null if there are none. */
export function wordPattern(words: readonly string[]): RegExp | null {
  const escaped = words
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return escaped.length > 0 ? new RegExp(escaped.join("|"), "giu") : null;
}

/** Where the pattern matches an element's text, even across the spans of highlighted code. Longest first. */
export function matchRanges(root: Element, pattern: RegExp): Range[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes: { node: Node; start: number }[] = [];
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    nodes.push({ node, start: text.length });
    text += node.nodeValue;
  }
  return [...text.matchAll(pattern)]
    .sort((a, b) => b[0].length - a[0].length)
    .slice(0, MAX_MARKS)
    .flatMap(({ index, 0: word }) => {
      const first = nodes.findLast(({ start }) => start <= index);
      const last = nodes.findLast(({ start }) => start < index + word.length);
      if (!first || !last) return [];
      const range = new Range();
      range.setStart(first.node, index - first.start);
      range.setEnd(last.node, index + word.length - last.start);
      return range;
    });
}

/** Paints ranges without touching the elements, which are React's. Returns the undo. */
export function paintMarks(ranges: Range[]): () => void {
  CSS.highlights.set("search-hit", new Highlight(...ranges));
  return () => CSS.highlights.delete("search-hit");
}
