import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Embedder } from "./embedder.ts";
import { fetchFault } from "./fetch-fault.ts";
import { loadStaticModel, MODEL_FILES } from "./static-model.ts";

export interface Download {
  /** `owner/name`. */
  name: string;
  hub: string;
  modelsDir: string;
  /** In bytes. `total` is 0 if the hub does not say. */
  onProgress?(done: number, total: number): void;
}

const PARTIAL = ".partial-";
const ABANDONED_MS = 24 * 60 * 60 * 1000;

/** Downloads a model unless it is there. Its folder appears only once it is whole and has been loaded. */
export async function loadFromHub(download: Download): Promise<Embedder> {
  const { name, modelsDir } = download;
  const folder = join(modelsDir, name.replace("/", "--"));
  if (existsSync(folder)) {
    const model = await loadStaticModel(folder).catch(() => rm(folder, { recursive: true, force: true }));
    if (model) return model;
  }
  await mkdir(modelsDir, { recursive: true, mode: 0o700 });
  await removeAbandoned(modelsDir);
  const partial = await mkdtemp(join(modelsDir, PARTIAL));
  try {
    await fetchFiles(download, partial);
    const model = await loadStaticModel(partial);
    await rename(partial, folder).catch((error: unknown) => {
      // Another process may have finished first.
      if (!existsSync(folder)) throw error;
    });
    return model;
  } catch (error) {
    throw new Error(`Could not download ${name} from ${download.hub}: ${fetchFault(error).replace(/\.?$/, ".")}`);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}

async function fetchFiles({ name, hub, onProgress }: Download, folder: string): Promise<void> {
  const stop = new AbortController();
  // A compressed answer's length is not that of its file.
  const options = { signal: stop.signal, headers: { "accept-encoding": "identity" } };
  try {
    const files = await Promise.all(
      MODEL_FILES.map(async (file) => {
        const { ok, status, body, headers } = await fetch(
          `${hub.replace(/\/+$/, "")}/${name}/resolve/main/${file}`,
          options,
        );
        if (!ok || !body) throw new Error(`it answered ${status} for ${file}`);
        return { file, body, size: Number(headers.get("content-length") ?? Number.NaN) };
      }),
    );
    const total = files.reduce((sum, { size }) => sum + size, 0) || 0;
    let done = 0;
    async function* counted(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
      for await (const chunk of body) {
        done += chunk.length;
        onProgress?.(done, total);
        yield chunk;
      }
    }
    for (const { file, body } of files) await writeFile(join(folder, file), counted(body), { mode: 0o600 });
  } finally {
    stop.abort();
  }
}

/** What a process left when it was stopped. A newer one may be another's, still under way. */
async function removeAbandoned(modelsDir: string): Promise<void> {
  for (const name of (await readdir(modelsDir)).filter((each) => each.startsWith(PARTIAL))) {
    const path = join(modelsDir, name);
    const made = await stat(path).catch(() => undefined);
    if (made && made.mtimeMs < Date.now() - ABANDONED_MS) await rm(path, { recursive: true, force: true });
  }
}
