// A model provider on loopback. It speaks three dialects, answers from a script and records what it was sent.
import { createHash } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { anthropicMessages } from "./provider-anthropic.ts";
import { chatCompletions } from "./provider-completions.ts";
import {
  type Api,
  type Completion,
  type Prompt,
  type SentMessage,
  textOf,
  type Usage,
  type Wire,
} from "./provider-dialect.ts";
import { openAiResponses, outputOf } from "./provider-responses.ts";
import { type CountTokens, chargePrompt, countTokens, messageTokens, prefixesOf } from "./provider-usage.ts";
import { type Refusal, type Storage, StoredResponses } from "./stored-responses.ts";

const DIALECTS = [chatCompletions, openAiResponses, anthropicMessages];

interface Answer {
  text?: string;
  thinking?: string;
  /** The thinking's signature; one is made up otherwise. Chat Completions has none. */
  signature?: string;
  calls?: { name: string; arguments: Record<string, unknown>; id?: string }[];
  /** Reported in place of the simulated counts. */
  usage?: Partial<Usage>;
  /** Stops as at the output limit. */
  cutShort?: boolean;
}

/** A stall opens the stream and then sends nothing, until the client gives up. */
export type Reply = string | Answer | { error: string; status?: number } | { stall: true };
export type Responder = (request: RecordedRequest) => Reply | Promise<Reply>;

export interface RecordedRequest extends Prompt {
  api: Api;
  provider: string;
  model: string;
  headers: IncomingHttpHeaders;
  raw: Buffer;
  body: Wire;
  /** The body, with the input and output of the stored response that it continues. */
  assembled: Wire;
  /** All that the messages say, the system prompt included. */
  readonly text: string;
  tokens: number;
  /** Set once it has been answered. */
  usage?: Usage;
  /** Set if it got an error. */
  error?: string;
}

export interface ProviderOptions {
  /** Answers whenever the script is empty. The default says "Done." */
  respond?: Responder;
  countTokens?: CountTokens;
  /** Context windows by model id. */
  windows?: Record<string, number>;
  /** Accept what real providers refuse: a prompt over the window, a tool call and result that do not pair up. */
  lenient?: boolean;
  /** What the Responses dialect does with `store` and `previous_response_id`. The default is `keeps`. */
  storage?: Storage;
}

export type Provider = Awaited<ReturnType<typeof startProvider>>;

function pairingFault(messages: SentMessage[]): string | undefined {
  const open = new Set<string | undefined>();
  for (const { role, blocks, callId } of messages) {
    if (role === "tool" && !open.delete(callId)) return `Tool result ${callId} follows no call with that id.`;
    if (role !== "tool" && open.size > 0) break;
    for (const block of blocks) if (block.type === "toolCall") open.add(block.id);
  }
  return open.size > 0 ? `Tool calls without results: ${[...open].join(", ")}.` : undefined;
}

function blocksOf({ text, thinking, signature, calls = [] }: Answer, id: string): Completion["blocks"] {
  const blocks: Completion["blocks"] = [];
  if (thinking !== undefined) blocks.push({ type: "thinking", text: thinking, signature: signature ?? btoa(id) });
  if (text !== undefined) blocks.push({ type: "text", text });
  return blocks.concat(
    calls.map((call, index) => ({ type: "toolCall", ...call, id: call.id ?? `call_${id}${index}` })),
  );
}

export async function startProvider(options: ProviderOptions = {}) {
  const count = options.countTokens ?? countTokens;
  const requests: RecordedRequest[] = [];
  const scripted: (Reply | Responder)[] = [];
  const cache = new Set<string>();
  const stored = new StoredResponses(options.storage ?? "keeps");
  const arrivals = new EventEmitter();

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    const [, provider = "", path] = /^\/([^/]+)([^?]*)/.exec(incoming.url ?? "") ?? [];
    const dialect = DIALECTS.find((candidate) => candidate.path === path);
    if (!dialect) return refuse(response, 404, `Nothing is served at ${incoming.url}.`);

    const raw = await buffer(incoming);
    const body = JSON.parse(raw.toString());
    const state = dialect === openAiResponses ? stored : undefined;
    const assembled = state?.assemble(body) ?? body;
    const prompt = dialect.read(assembled);
    const prefixes = prefixesOf(`${provider}/${body.model}`, prompt, count);
    const request: RecordedRequest = {
      ...prompt,
      api: dialect.api,
      provider,
      model: body.model,
      headers: incoming.headers,
      raw,
      body,
      assembled,
      get text() {
        return textOf(...prompt.messages);
      },
      tokens: prefixes.at(-1)?.tokens ?? 0,
    };
    const id = createHash("sha256")
      .update(String(requests.push(request)))
      .update(raw)
      .digest("hex")
      .slice(0, 20);
    arrivals.emit("request", request);

    const refusal = state?.refusal(body);
    if (refusal) {
      request.error = refusal.message;
      return refuse(response, 400, refusal.message, refusal);
    }
    const window = options.windows?.[request.model] ?? Infinity;
    const fault = request.tokens > window ? dialect.overflow(request.tokens, window) : pairingFault(prompt.messages);
    const reply = fault && !options.lenient ? { error: fault } : await nextReply(request);
    if ("error" in reply) {
      request.error = reply.error;
      return refuse(response, reply.status ?? 400, reply.error);
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    if ("stall" in reply) return response.flushHeaders();

    const blocks = blocksOf(reply, id);
    const output = messageTokens({ role: "assistant", blocks }, count);
    const usage = { ...chargePrompt(cache, dialect.api, prefixes), output, ...reply.usage };
    request.usage = usage;
    const previousId = assembled.previous_response_id;
    const completion = { id, model: request.model, blocks, usage, cutShort: !!reply.cutShort, previousId };
    state?.keep(`resp_${id}`, assembled, outputOf(completion));
    response.end(dialect.stream(completion).join(""));
  }

  async function nextReply(request: RecordedRequest): Promise<Exclude<Reply, string>> {
    const next = scripted.shift() ?? options.respond ?? "Done.";
    const reply = typeof next === "function" ? await next(request) : next;
    return typeof reply === "string" ? { text: reply } : reply;
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => refuse(response, 400, `The test's provider failed: ${error.stack}`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    requests,
    stored,
    /** The name only labels requests and keeps caches apart. */
    baseUrl: (name: string, api: Api) => `${origin}/${name}${api === "anthropic-messages" ? "" : "/v1"}`,
    /** Queues one reply for each coming request. */
    script: (...replies: (Reply | Responder)[]) => void scripted.push(...replies),
    lastRequest(): RecordedRequest {
      const request = requests.at(-1);
      if (!request) throw new Error("The provider has had no request.");
      return request;
    },
    nextRequest: async (): Promise<RecordedRequest> => (await once(arrivals, "request"))[0],
    /** As after a long pause. */
    expireCache: () => cache.clear(),
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

function refuse(response: ServerResponse, status: number, message: string, details?: Refusal) {
  const type = status < 500 ? "invalid_request_error" : "api_error";
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify({ type: "error", error: { type, message, ...details } }));
}
