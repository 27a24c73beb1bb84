import { Worker } from "node:worker_threads";
import type { EmbeddingSource } from "@plimsoll/core/semantic/profile";
import type { Vector } from "@plimsoll/core/semantic/vector";

export interface WorkerSetup {
  source: EmbeddingSource;
  agentDir: string;
}

export interface ToWorker {
  id: number;
  method: "passages" | "queries";
  texts: string[];
}

export type FromWorker =
  | { kind: "vectors"; id: number; vectors: Vector[] }
  | { kind: "download"; megabytes: number }
  | { kind: "fault"; message: string };

const WORKER_FILE = import.meta.url.endsWith(".ts") ? "./embedding-worker.ts" : "./embedder.js";

/** `Embeddings` on a thread of their own, which never keeps the process alive. Its first fault ends it. */
export class EmbeddingThread {
  readonly #worker: Worker;
  readonly #waiting = new Map<number, PromiseWithResolvers<Vector[]>>();
  #nextId = 0;
  #fault: Error | undefined;

  constructor(setup: WorkerSetup, onDownload: (megabytes: number) => void) {
    this.#worker = new Worker(new URL(WORKER_FILE, import.meta.url), { workerData: setup });
    this.#worker.on("message", (message: FromWorker) => {
      if (message.kind === "fault") return this.close(new Error(message.message));
      if (message.kind === "download") return this.#fault ?? onDownload(message.megabytes);
      this.#waiting.get(message.id)?.resolve(message.vectors);
      this.#waiting.delete(message.id);
    });
    this.#worker.on("error", (error: Error) => this.close(error));
    this.#worker.unref();
  }

  embed(method: ToWorker["method"], texts: string[]): Promise<Vector[]> {
    if (this.#fault) return Promise.reject(this.#fault);
    const [id, answer] = [this.#nextId++, Promise.withResolvers<Vector[]>()];
    this.#waiting.set(id, answer);
    this.#worker.postMessage({ id, method, texts } satisfies ToWorker);
    return answer.promise;
  }

  close(fault = new Error("The model was closed.")): void {
    this.#fault ??= fault;
    for (const { reject } of this.#waiting.values()) reject(fault);
    this.#waiting.clear();
    void this.#worker.terminate();
  }
}
