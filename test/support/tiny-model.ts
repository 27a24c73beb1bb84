// Writes a one-layer Llama with seeded random weights, as GGUF version 3. It says nothing useful, but it really runs.
import { writeFileSync } from "node:fs";

const [WIDTH, HIDDEN, ALIGNMENT] = [32, 64, 32];
const TYPE = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const TOKEN = { normal: 1, unknown: 2, control: 3, byte: 6 };
const TEMPLATE =
  "{% for m in messages %}[{{ m.role }}]{{ m.content }}[end]{% endfor %}{% if add_generation_prompt %}[assistant]{% endif %}";

const bytesOf = (values: ArrayBufferView) => Buffer.from(values.buffer);
const u32 = (value: number) => bytesOf(Uint32Array.of(value));
const u64 = (value: number) => bytesOf(BigUint64Array.of(BigInt(value)));
const f32 = (value: number) => bytesOf(Float32Array.of(value));
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const list = (type: number, items: Buffer[]) => [u32(TYPE.array), u32(type), u64(items.length), ...items];
const count = (value: number) => [u32(TYPE.uint32), u32(value)];
const words = (value: string) => [u32(TYPE.string), text(value)];

export function writeTinyModel(path: string, seed: number) {
  const special: [string, number][] = [
    ["<unk>", TOKEN.unknown],
    ["<s>", TOKEN.control],
    ["</s>", TOKEN.control],
  ];
  const hex = (byte: number) => byte.toString(16).toUpperCase().padStart(2, "0");
  const bytes = Array.from({ length: 256 }, (_, byte): [string, number] => [`<0x${hex(byte)}>`, TOKEN.byte]);
  const letters = [..."abcdefghijklmnopqrstuvwxyz▁"].map((letter): [string, number] => [letter, TOKEN.normal]);
  const vocabulary = [...special, ...bytes, ...letters];
  const metadata = Object.entries({
    "general.architecture": words("llama"),
    "llama.context_length": count(8192),
    "llama.embedding_length": count(WIDTH),
    "llama.feed_forward_length": count(HIDDEN),
    "llama.block_count": count(1),
    "llama.attention.head_count": count(1),
    "llama.attention.layer_norm_rms_epsilon": [u32(TYPE.float32), f32(1e-5)],
    "tokenizer.chat_template": words(TEMPLATE),
    "tokenizer.ggml.model": words("llama"),
    "tokenizer.ggml.tokens": list(
      TYPE.string,
      vocabulary.map(([token]) => text(token)),
    ),
    "tokenizer.ggml.scores": list(
      TYPE.float32,
      vocabulary.map(() => f32(0)),
    ),
    "tokenizer.ggml.token_type": list(
      TYPE.int32,
      vocabulary.map(([, type]) => u32(type)),
    ),
  });
  const shapes = Object.entries({
    token_embd: [WIDTH, vocabulary.length],
    output_norm: [WIDTH],
    output: [WIDTH, vocabulary.length],
    "blk.0.attn_norm": [WIDTH],
    "blk.0.attn_q": [WIDTH, WIDTH],
    "blk.0.attn_k": [WIDTH, WIDTH],
    "blk.0.attn_v": [WIDTH, WIDTH],
    "blk.0.attn_output": [WIDTH, WIDTH],
    "blk.0.ffn_norm": [WIDTH],
    "blk.0.ffn_gate": [WIDTH, HIDDEN],
    "blk.0.ffn_up": [WIDTH, HIDDEN],
    "blk.0.ffn_down": [HIDDEN, WIDTH],
  });

  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32 - 0.5;
  };
  const head = [Buffer.from("GGUF"), u32(3), u64(shapes.length), u64(metadata.length)];
  head.push(...metadata.flatMap(([key, value]) => [text(key), ...value]));
  const tensors: Buffer[] = [];
  let offset = 0;
  for (const [name, shape] of shapes) {
    const weights = Float32Array.from({ length: shape.reduce((a, b) => a * b) }, random);
    // With no weight on any token but the letters, the likeliest one is always a letter, and the reply valid text.
    if (name === "output") weights.fill(0, 0, (special.length + bytes.length) * WIDTH);
    head.push(text(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset));
    tensors.push(bytesOf(weights));
    offset += weights.byteLength;
  }
  const padding = Buffer.alloc(-Buffer.concat(head).length & (ALIGNMENT - 1));
  writeFileSync(path, Buffer.concat([...head, padding, ...tensors]));
}
