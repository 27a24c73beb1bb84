// A tiny embedding model, as files and behind a loopback server. Each topic is one dimension.
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { writeFiles } from "./pi-home.ts";
import { scratchFolder } from "./session-files.ts";

const TOPICS = [
  ["car", "automobile"],
  ["doctor", "physician"],
  ["weather", "rain"],
];
const WORDS = ["[UNK]", ...TOPICS.flat()];

/** The unknown token's row is far from nothing, so that failing to drop it shows. */
export const ROWS = [
  [9, 9, 9],
  ...TOPICS.flatMap((words, at) => words.map(() => TOPICS.map((_, axis) => Number(axis === at)))),
];

export function safetensors(tensors: Record<string, { dtype: string; shape: number[]; data: ArrayBufferView }>) {
  let end = 0;
  const described = Object.entries(tensors).map(([name, { dtype, shape, data }]) => {
    end += data.byteLength;
    return [name, { dtype, shape, data_offsets: [end - data.byteLength, end] }];
  });
  const head = Buffer.from(JSON.stringify(Object.fromEntries(described)));
  const data = Object.values(tensors).map((tensor) => new Uint8Array(tensor.data.buffer));
  return Buffer.concat([new Uint8Array(BigUint64Array.of(BigInt(head.length)).buffer), head, ...data]);
}

export const MODEL = {
  "config.json": '{"normalize":true}',
  "model.safetensors": safetensors({
    embeddings: { dtype: "F32", shape: [7, 3], data: Float32Array.from(ROWS.flat()) },
  }),
  "tokenizer.json": JSON.stringify({
    added_tokens: [],
    normalizer: { type: "BertNormalizer", lowercase: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: null,
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      vocab: Object.fromEntries(WORDS.map((word, id) => [word, id])),
    },
  }),
};

export function modelFolder(files = {}) {
  const folder = scratchFolder();
  writeFiles(folder, { ...MODEL, ...files });
  return folder;
}

/** Its address, until the test ends. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** An OpenAI-compatible endpoint that answers in reverse order, as it may. */
export async function startEndpoint() {
  const seen = { inputs: [] as string[], keys: [] as unknown[], behaviour: "works" as "works" | "fails" | "hangs" };
  const url = await serve(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] };
    seen.inputs.push(...input);
    seen.keys.push(request.headers.authorization);
    if (seen.behaviour === "hangs") return;
    if (seen.behaviour === "fails" || request.url !== "/v1/embeddings") {
      response.writeHead(401).end(`bad key ${request.headers.authorization}`);
      return;
    }
    const vectorOf = (text: string) => [
      ...TOPICS.map((words) => words.filter((word) => text.includes(word)).length),
      0.1,
    ];
    response.end(
      JSON.stringify({ data: input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse() }),
    );
  });
  return Object.assign(seen, { url: `${url}/v1` });
}

export const semanticWith = (embedding: object) => ({ retrieval: { semantic: true, embedding } });

export const ANSWER = "The automobile is parked on level nine.";
export const QUESTION = "Where is my car?";
