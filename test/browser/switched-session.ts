// A session that reads a key, switches to a small local model that overflows, and then to a remote one that refuses a login.
import { chain, header, jsonLines, reply, result, toolCall, user } from "../support/session-files.ts";

export const KEY = ["sk", "proj", "Zq7".repeat(4) + "Lm2".repeat(6)].join("-");
export const PASSWORD = ["tr0ub", "4dor", "x9"].join("_");

const cost = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };

export const MODELS = {
  providers: {
    cloud: {
      api: "anthropic-messages",
      baseUrl: "https://cloud.invalid",
      models: [{ id: "big", contextWindow: 200_000, cost, input: ["text", "image"] }],
    },
    other: {
      api: "anthropic-messages",
      baseUrl: "https://other.invalid",
      models: [{ id: "mid", contextWindow: 128_000, cost }],
    },
    ollama: {
      api: "openai-completions",
      baseUrl: "http://localhost:11434/v1",
      models: [{ id: "small", contextWindow: 32_000 }],
    },
  },
};

export function billed(key: string, cacheRead: number, cacheWrite: number, fields = {}) {
  const [provider, model] = key.split("/");
  const prices = { cacheRead: (cacheRead * cost.cacheRead) / 1e6, cacheWrite: (cacheWrite * cost.cacheWrite) / 1e6 };
  const usage = { input: 0, output: 40, cacheRead, cacheWrite, cost: prices };
  return { provider, model, usage, ...fields };
}

export function failed(key: string, errorMessage: string) {
  return reply([], billed(key, 0, 0, { stopReason: "error", errorMessage, usage: {} }));
}

export function change(key: string) {
  const [provider, modelId] = key.split("/");
  return { type: "model_change", provider, modelId };
}

const source = (name: string) =>
  Array.from({ length: 700 }, (_, line) => `export const ${name}${line} = price * ${line};`).join("\n");

const thinking = { type: "thinking", thinking: "The totals come from these files.", thinkingSignature: "signed" };
const picture = { type: "image", mimeType: "image/png", data: "iVBORw0KGgo=" };

export function switchedSession(cwd = "/home/dev/shop") {
  const reads = ["cart", "tax", "stock", "orders", "prices", "users"].flatMap((name, step) => [
    reply(
      [thinking, toolCall(name, "read", { path: `src/${name}.ts` })],
      billed("cloud/big", step ? 3200 + (step - 1) * 9000 : 3000, step ? 9000 : 200),
    ),
    result(name, source(name)),
  ]);
  return jsonLines([
    header({ cwd }),
    ...chain([
      change("cloud/big"),
      user([{ type: "text", text: "Fix the cart totals." }, picture]),
      reply([toolCall("env", "read", { path: ".env" })], billed("cloud/big", 0, 3000)),
      result("env", `OPENAI_API_KEY=${KEY}\nDATABASE_URL=postgres://shop:${PASSWORD}@db/shop\nPORT=3000`),
      ...reads,
      reply("The tax is added twice.", billed("cloud/big", 48_200, 9000)),
      change("ollama/small"),
      user("Check it against <b>this</b>: [ds4:local-only]Margin on boots is 41 percent[/ds4:local-only]"),
      failed("ollama/small", "400 the request exceeds the available context size, try increasing it"),
      change("other/mid"),
      user("Try again."),
      failed("other/mid", `401 <img src=x onerror="console.error(1)"> Incorrect API key provided: ${KEY}`),
      user("I have logged in."),
      reply("It matches.", billed("other/mid", 0, 57_400)),
    ]),
  ]);
}
