import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { unit, type Vector } from "@plimsoll/core/semantic/vector";
import type { Embedder } from "./embedder.ts";
import { type Tensor, tensorIn } from "./safetensors.ts";

/**
 * All that is needed of a model. Its config.json only says whether to normalise, and int8 weights share one scale:
 * neither changes a cosine.
 */
export const MODEL_FILES = ["tokenizer.json", "model.safetensors"] as const;

/** As in Model2Vec. */
const MOST_TOKENS = 512;

interface Table {
  embeddings: Tensor;
  /** With a quantised vocabulary, tokens share rows and each has its own weight. */
  mapping: Tensor | undefined;
  weights: Tensor | undefined;
}

/** A model in Model2Vec's format. A text's vector is the mean of its known tokens' rows. */
export async function loadStaticModel(folder: string): Promise<Embedder> {
  const { Tokenizer } = await import("@huggingface/tokenizers");
  const hash = createHash("sha256");
  async function read<Result>(name: (typeof MODEL_FILES)[number], parse: (bytes: Buffer) => Result): Promise<Result> {
    try {
      const bytes = await readFile(join(folder, name));
      hash.update(bytes);
      return parse(bytes);
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      throw new Error(
        `Could not read ${join(folder, name)}: ${code === "ENOENT" ? "there is no such file" : message}.`,
      );
    }
  }
  const { tokenizer, unknown } = await read("tokenizer.json", (bytes) => {
    const json = JSON.parse(new TextDecoder().decode(bytes));
    const made = new Tokenizer(json, {});
    return { tokenizer: made, unknown: json.model.unk_id ?? made.token_to_id(json.model.unk_token) };
  });
  const table = await read("model.safetensors", (bytes) => tableIn(bytes, tokenizer.get_vocab(true).size));
  const tokensOf = (text: string): number[] =>
    tokenizer.encode(text, { add_special_tokens: false }).ids.filter((id) => id !== unknown && id !== undefined);
  return {
    id: hash.digest("hex"),
    embed: async (texts) => texts.map((text) => pooled(table, tokensOf(text).slice(0, MOST_TOKENS))),
  };
}

function tableIn(file: Buffer, tokens: number): Table {
  // The second name is that of a model saved through Sentence Transformers.
  const embeddings = tensorIn(file, "embeddings") ?? tensorIn(file, "embedding.weight");
  if (embeddings?.shape.length !== 2) throw new Error("it has no table of embeddings, so it is not a Model2Vec model");
  const [mapping, weights] = [tensorIn(file, "mapping"), tensorIn(file, "weights")];
  const [rows = 0] = (mapping ?? embeddings).shape;
  if (rows !== tokens) throw new Error(`it has vectors for ${rows} tokens, and its tokenizer has ${tokens}`);
  return { embeddings, mapping, weights };
}

function pooled({ embeddings: { shape, values }, mapping, weights }: Table, tokens: number[]): Vector {
  const sum = new Float32Array(shape[1] ?? 0);
  for (const token of tokens) {
    const [row, weight] = [(mapping?.values[token] ?? token) * sum.length, weights?.values[token] ?? 1];
    for (let at = 0; at < sum.length; at++) sum[at] = (sum[at] as number) + weight * (values[row + at] as number);
  }
  return unit(sum);
}
