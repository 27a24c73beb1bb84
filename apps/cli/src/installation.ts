import { fileURLToPath } from "node:url";

const FROM_SOURCE = import.meta.url.endsWith(".ts");

function located(inSource: string, inDist: string): string {
  return fileURLToPath(new URL(FROM_SOURCE ? `../../../${inSource}` : inDist, import.meta.url));
}

/** Where the package's own files are, whether the command runs from `dist/` or from source. */
export const installation = {
  root: located("", ".."),
  packageFile: located("package.json", "../package.json"),
  workerFile: located("packages/inspector/src/workers/worker.ts", "worker.js"),
  rendererDir: located("dist/renderer", "renderer"),
  corpusFile: located("resources/quality-corpus.json", "../resources/quality-corpus.json"),
  samplesDir: located("resources/samples", "../resources/samples"),
};
