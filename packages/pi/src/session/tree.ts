interface TreeNode {
  id: string;
  parentId: string | null;
}

/** A session's entries. The reader gives parents before children, so there is no cycle, and nothing here recurses. */
export class SessionTree<Node extends TreeNode> {
  /** In file order. */
  readonly nodes: Node[] = [];
  readonly #indexes = new Map<string, number>();
  readonly #parents: number[] = [];
  readonly #childCounts: number[] = [];

  add(node: Node): void {
    const parent = node.parentId === null ? -1 : (this.#indexes.get(node.parentId) ?? -1);
    if (parent >= 0) this.#childCounts[parent] = (this.#childCounts[parent] ?? 0) + 1;
    this.#indexes.set(node.id, this.nodes.length);
    this.#parents.push(parent);
    this.#childCounts.push(0);
    this.nodes.push(node);
  }

  get(id: string): Node | undefined {
    return this.nodes[this.#indexes.get(id) ?? -1];
  }

  childCount(id: string): number {
    return this.#childCounts[this.#indexes.get(id) ?? -1] ?? 0;
  }

  /** The end of each branch, in file order. Pi resumes at the last. */
  leaves(): Node[] {
    return this.nodes.filter((_, index) => this.#childCounts[index] === 0);
  }

  /** From the root to an entry; empty for an unknown id. */
  pathTo(id: string): Node[] {
    const path: Node[] = [];
    for (let at = this.#indexes.get(id) ?? -1; at >= 0; at = this.#parents[at] ?? -1) path.push(this.nodes[at] as Node);
    return path.reverse();
  }

  /** The newest branch that holds an entry, root to leaf. With no id, or an unknown one, the one that Pi resumes. */
  branchThrough(id?: string): Node[] {
    const start = id === undefined ? undefined : this.#indexes.get(id);
    const leaf = this.nodes[start === undefined ? this.nodes.length - 1 : this.#newestBelow(start)];
    return leaf ? this.pathTo(leaf.id) : [];
  }

  #newestBelow(start: number): number {
    const below = new Uint8Array(this.nodes.length);
    below[start] = 1;
    for (let index = start + 1; index < below.length; index++) below[index] = below[this.#parents[index] ?? -1] ?? 0;
    return below.lastIndexOf(1);
  }
}
