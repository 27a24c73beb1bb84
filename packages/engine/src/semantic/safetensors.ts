import * as z from "zod";

export interface Tensor {
  shape: number[];
  values: ArrayLike<number>;
}

const count = z.int().min(0);
const description = z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) });

/** Node 22 has no Float16Array. */
function fromHalves(buffer: ArrayBuffer): Float32Array {
  const table = Float32Array.from({ length: 0x10000 }, (_, bits) => {
    const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
    const size =
      exponent === 0 ? fraction * 2 ** -14 : exponent === 31 ? Number.NaN : (1 + fraction) * 2 ** (exponent - 15);
    return bits >> 15 ? -size : size;
  });
  const halves = new Uint16Array(buffer);
  return new Float32Array(halves.length).map((_, index) => table[halves[index] as number] as number);
}

const DECODERS = new Map<string, (buffer: ArrayBuffer) => ArrayLike<number>>([
  ["F64", (buffer) => new Float64Array(buffer)],
  ["F32", (buffer) => new Float32Array(buffer)],
  ["F16", fromHalves],
  ["I64", (buffer) => Float64Array.from(new BigInt64Array(buffer), Number)],
  ["I32", (buffer) => new Int32Array(buffer)],
  ["I8", (buffer) => new Int8Array(buffer)],
]);

/** One tensor of a safetensors file: the length of a JSON header, that header, and then little-endian data. */
export function tensorIn(file: Buffer, name: string): Tensor | undefined {
  const dataStart = file.length < 8 ? Number.POSITIVE_INFINITY : 8 + Number(file.readBigUInt64LE());
  if (dataStart > file.length) throw new Error("it is not in safetensors format, or is only a Git LFS pointer");
  const described = JSON.parse(file.toString("utf8", 8, dataStart))[name];
  if (described === undefined) return undefined;
  const {
    dtype,
    shape,
    data_offsets: [start, end],
  } = description.parse(described);
  const decode = DECODERS.get(dtype);
  if (!decode) throw new Error(`its ${name} are ${dtype}, and only ${[...DECODERS.keys()].join(", ")} can be read`);
  if (dataStart + end > file.length) throw new Error("it is cut short");
  // A copy, as typed arrays must be aligned.
  const values = decode(new Uint8Array(file.subarray(dataStart + start, dataStart + end)).buffer);
  if (values.length !== shape.reduce((all, size) => all * size, 1))
    throw new Error(`its ${name} do not fit their shape`);
  return { shape, values };
}
