import { runsOf, termsOfRun } from "./terms.ts";

/** For each term, the passages that hold it. Passages are numbered in the order that they were added. */
export class Postings {
  /** Each passage's number of words. */
  readonly lengths: number[] = [];
  totalLength = 0;
  /** A passage and its count of the term, in turn, by ascending passage. */
  readonly #byTerm = new Map<string, number[]>();
  readonly #byRun = new Map<string, number[][]>();

  add(text: string): void {
    const passage = this.lengths.length;
    const runs = runsOf(text);
    for (const run of runs) {
      for (const list of this.#byRun.get(run) ?? this.#learn(run)) {
        const last = list.length - 1;
        if (last > 0 && list[last - 1] === passage) list[last] = (list[last] ?? 0) + 1;
        else list.push(passage, 1);
      }
    }
    this.lengths.push(runs.length);
    this.totalLength += runs.length;
  }

  of(term: string): readonly number[] {
    return this.#byTerm.get(term) ?? [];
  }

  /** As if all the terms that start so were one. */
  startingWith(prefix: string): readonly number[] {
    const counts = new Map<number, number>();
    for (const [term, list] of this.#byTerm) {
      if (!term.startsWith(prefix)) continue;
      for (let index = 0; index < list.length; index += 2) counts.set(list[index] ?? 0, list[index + 1] ?? 0);
    }
    return [...counts].sort(([a], [b]) => a - b).flat();
  }

  #learn(run: string): number[][] {
    const lists = termsOfRun(run).map((term) => {
      const list = this.#byTerm.get(term) ?? [];
      this.#byTerm.set(term, list);
      return list;
    });
    this.#byRun.set(run, lists);
    return lists;
  }
}
