interface TreeNode {
  id: string;
  parentId: string | null;
}

/** A session's entries. The reader gives parents before children, so there is no cycle, and nothing here recurses. */
export class SessionTree<Node extends TreeNode> {
  /** As the reader gave them. */
  readonly nodes: Node[] = [];
  /** The entry that Pi resumes from: the file's last, which in a reordered file need not be the last here. */
  resumesAt: string | undefined;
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

  /** The end of each branch, in file order. */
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
    const resumed = this.#indexes.get(this.resumesAt ?? "") ?? this.nodes.length - 1;
    const leaf = this.nodes[start === undefined ? resumed : this.#newestBelow(start, resumed)];
    return leaf ? this.pathTo(leaf.id) : [];
  }

  #newestBelow(start: number, resumed: number): number {
    const below = new Uint8Array(this.nodes.length);
    below[start] = 1;
    for (let index = start + 1; index < below.length; index++) below[index] = below[this.#parents[index] ?? -1] ?? 0;
    return below[resumed] ? resumed : below.lastIndexOf(1);
  }
}
