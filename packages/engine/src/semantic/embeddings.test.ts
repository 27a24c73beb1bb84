import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { MODEL, modelFolder, ROWS, safetensors, serve, startEndpoint } from "../../../../test/support/embeddings.ts";
import { scratchFolder } from "../../../../test/support/session-files.ts";
import { openEmbeddings } from "./embeddings.ts";

async function open(source, options = {}) {
  const embeddings = await openEmbeddings(source, { agentDir: scratchFolder(), env: {}, ...options });
  onTestFinished(embeddings.close);
  return embeddings;
}
const inFolder = (files) => open({ kind: "folder", name: modelFolder(files) });
const table = (dtype, data, shape = [7, 3]) => ({ dtype, shape, data });
const near = (...values) => values.map((value) => expect.closeTo(value, 3));

describe("a static model", () => {
  const flat = ROWS.flat();
  const TEXT = "CAR, car, automobile; xyzzy doctor doctor physician physician";
  it.each([
    ["float32", { embeddings: table("F32", Float32Array.from(flat)) }],
    ["float64", { embeddings: table("F64", Float64Array.from(flat)) }],
    [
      "float16",
      {
        embeddings: table(
          "F16",
          Uint16Array.from(flat, (value) => value && 0x3555),
        ),
      },
    ],
    [
      "int8",
      {
        embeddings: table(
          "I8",
          Int8Array.from(flat, (value) => value * 14),
        ),
      },
    ],
    ["Sentence Transformers' name", { "embedding.weight": table("F32", Float32Array.from(flat)) }],
    [
      "a quantised vocabulary",
      {
        embeddings: table("F16", Uint16Array.of(0, 0xbc00, 0, 0x4000, 0, 0), [2, 3]),
        mapping: table("I64", BigInt64Array.of(0n, 1n, 1n, 0n, 0n, 0n, 0n), [7]),
        weights: table("F64", Float64Array.of(1, 0.5, 0.5, -1, -1, 1, 1), [7]),
      },
    ],
  ])("gives the normalised mean of the known tokens, from %s", async (_, tensors) => {
    const model = await inFolder({ "model.safetensors": safetensors(tensors) });
    const vectors = await model.queries([TEXT, "xyzzy", ""]);
    expect(vectors.map((vector) => [...vector])).toEqual([near(0.6, 0.8, 0), [0, 0, 0], [0, 0, 0]]);
  });

  it.each([
    ["version https://git-lfs.github.com/spec/v1", "Git LFS pointer"],
    [MODEL["model.safetensors"].subarray(0, -4), "cut short"],
    [safetensors({ other: table("F32", new Float32Array(21)) }), "not a Model2Vec model"],
    [safetensors({ embeddings: table("F32", new Float32Array(6), [2, 3]) }), "2 tokens, and its tokenizer has 7"],
    [safetensors({ embeddings: table("BF16", new Uint16Array(21)) }), "are BF16"],
  ])("names what is wrong with its weights (%#)", async (bytes, cause) => {
    await expect(inFolder({ "model.safetensors": bytes })).rejects.toThrow(cause);
  });
});

describe("a download", () => {
  it("leaves nothing when it breaks off, starts again, and is then not repeated", async () => {
    const asked: string[] = [];
    let breaks = true;
    const hub = await serve(({ url = "" }, response) => {
      asked.push(url);
      if (!url.startsWith("/cdn/")) return void response.writeHead(302, { location: `/cdn/${basename(url)}` }).end();
      const bytes = Buffer.from(MODEL[basename(url)]);
      response.writeHead(200, { "content-length": bytes.length });
      if (breaks) response.write(bytes.subarray(0, 9), () => response.destroy());
      else response.end(bytes);
    });
    const progress: number[][] = [];
    const agentDir = scratchFolder();
    const options = { agentDir, env: { HF_ENDPOINT: `${hub}/` }, onDownload: (...figures) => progress.push(figures) };
    const download = () => open({ kind: "hub", name: "tiny/model" }, options);
    const models = join(agentDir, "plimsoll/cache/models");

    await expect(download()).rejects.toThrow(`Could not download tiny/model from ${hub}`);
    expect(readdirSync(models)).toEqual([]);
    breaks = false;
    await Promise.all([download(), download()]);
    expect(readdirSync(models)).toEqual(["tiny--model"]);
    expect(asked).toContain("/tiny/model/resolve/main/model.safetensors");
    const size = MODEL["model.safetensors"].length + MODEL["tokenizer.json"].length;
    expect(progress.at(-1)).toEqual([size, size]);

    asked.length = 0;
    await download();
    expect(asked).toEqual([]);
    writeFileSync(join(models, "tiny--model/model.safetensors"), "");
    expect([...((await (await download()).queries(["rain"]))[0] ?? [])]).toEqual([0, 0, 1]);
  });
});

describe("an endpoint", () => {
  const sourceAt = (endpoint, fields = {}) => ({
    kind: "endpoint",
    name: "a/b",
    endpoint,
    model: "b",
    apiKeyVariable: "",
    ...fields,
  });

  it("is asked once for each text and model, and the cache holds no text and outlives damage", async () => {
    const server = await startEndpoint();
    const agentDir = scratchFolder();
    const embed = async (model) => {
      const embeddings = await open(sourceAt(server.url, { model }), { agentDir });
      const vectors = await embeddings.passages(["automobile", "rain", "automobile"]).finally(embeddings.close);
      expect(vectors.map((vector) => Math.round(vector[0] ?? -1))).toEqual([1, 0, 1]);
      return server.inputs.splice(0).slice(1);
    };
    expect(await embed("one")).toEqual(["automobile", "rain"]);
    expect(await embed("one")).toEqual([]);
    expect(await embed("two")).toHaveLength(2);
    const file = join(agentDir, "plimsoll/cache/vectors.db");
    expect(readFileSync(file, "latin1")).not.toContain("automobile");
    writeFileSync(file, "not a database ".repeat(99));
    expect(await embed("one")).toHaveLength(2);
  });

  it("is sent its key, which no message repeats", async () => {
    const server = await startEndpoint();
    const source = sourceAt(`${server.url}/embeddings/`, { apiKeyVariable: "KEY" });
    await expect(open(source)).rejects.toThrow("KEY is not set");
    const embeddings = await open(source, { env: { KEY: "hunter2" } });
    expect(server.keys).toEqual(["Bearer hunter2"]);
    server.behaviour = "fails";
    await expect(embeddings.queries(["car"])).rejects.toThrow("401 bad key Bearer ….");
  });

  it("is asked again when it closes a connection", async () => {
    let asked = 0;
    const closes = await serve((_, response) =>
      asked++ % 2 ? response.end('{"data":[{"embedding":[2]}]}') : response.destroy(),
    );
    expect(await (await open(sourceAt(closes))).queries(["car"])).toEqual([Float32Array.of(1)]);
  });

  it("may not pass the text on by a redirect, or answer with something else", async () => {
    const other = await startEndpoint();
    const redirects = await serve((_, response) =>
      response.writeHead(307, { location: `${other.url}/embeddings` }).end(),
    );
    await expect(open(sourceAt(redirects))).rejects.toThrow("redirect");
    expect(other.inputs).toEqual([]);
    const empty = await serve((_, response) => response.end('{"data":[]}'));
    await expect(open(sourceAt(empty))).rejects.toThrow("not one embedding for each text");
  });
});
