/** The root of `dist/embedder.js`: the thread that holds a model for a runtime whose own thread must stay free. */

import { parentPort, workerData } from "node:worker_threads";
import type { FromWorker, ToWorker, WorkerSetup } from "./embedding-thread.ts";
import { openEmbeddings } from "./embeddings.ts";

const { source, agentDir }: WorkerSetup = workerData;
const send = (message: FromWorker): void => parentPort?.postMessage(message);

let told = -1;
function onDownload(done: number): void {
  const megabytes = Math.floor(done / 1e6);
  if (megabytes > told) send({ kind: "download", megabytes });
  told = megabytes;
}

let opening: ReturnType<typeof openEmbeddings> | undefined;

parentPort?.on("message", async ({ id, method, texts }: ToWorker) => {
  try {
    opening ??= openEmbeddings(source, { agentDir, env: process.env, onDownload });
    send({ kind: "vectors", id, vectors: await (await opening)[method](texts) });
  } catch (error) {
    send({ kind: "fault", message: (error as Error).message });
  }
});
