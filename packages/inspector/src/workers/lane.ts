import { type ResourceLimits, Worker } from "node:worker_threads";
import type { Runner, TaskName, TaskReply, TaskRequest, TaskResult, Tasks } from "./tasks.ts";

const CLOSING = "The inspector is closing.";

interface Pending {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** One worker thread. It starts with its first task, and again after a crash. */
export class Lane implements Runner<TaskName> {
  readonly #workerFile: string | URL;
  readonly #limits: ResourceLimits | undefined;
  readonly #pending = new Map<number, Pending>();
  #worker: Worker | null = null;
  #nextId = 0;
  #stopped = false;

  constructor(workerFile: string | URL, limits?: ResourceLimits) {
    this.#workerFile = workerFile;
    this.#limits = limits;
  }

  run<Name extends TaskName>(name: Name, ...args: Parameters<Tasks[Name]>): TaskResult<Name> {
    if (this.#stopped) return Promise.reject(new Error(CLOSING));
    const request: TaskRequest = { id: this.#nextId++, name, args };
    this.#worker ??= this.#start();
    this.#worker.postMessage(request);
    return new Promise((resolve, reject) => this.#pending.set(request.id, { resolve, reject } as Pending));
  }

  async stop(): Promise<void> {
    const worker = this.#worker;
    this.#stopped = true;
    this.#abandon(new Error(CLOSING));
    await worker?.terminate();
  }

  #start(): Worker {
    const worker = new Worker(this.#workerFile, { resourceLimits: this.#limits });
    worker.on("message", (reply: TaskReply) => {
      const pending = this.#pending.get(reply.id);
      this.#pending.delete(reply.id);
      if (reply.ok) pending?.resolve(reply.value);
      else pending?.reject(Object.assign(reply.error, { code: reply.code }));
    });
    worker.on("error", (error: Error) => {
      if (this.#worker === worker) this.#abandon(error);
    });
    return worker;
  }

  #abandon(error: Error): void {
    this.#worker = null;
    for (const { reject } of this.#pending.values()) reject(error);
    this.#pending.clear();
  }
}
