import { chatRequestOf } from "./chat-messages.ts";
import { readChatStream } from "./chat-stream.ts";
import { serverError } from "./server-error.ts";
import { type Transport, TransportError } from "./transport.ts";

export interface ServerOptions {
  /** All of the address before `/chat/completions`. It mostly ends in `/v1`. */
  baseUrl: string;
  apiKey?: string;
  headers?: Record<string, string>;
  /** More fields for each request, such as `temperature`. They are sent as they are, unfiltered. */
  body?: Record<string, unknown>;
}

/** A streaming callback for any server with OpenAI's Chat Completions API. */
export function openAiCompatible(server: ServerOptions): Transport {
  if (!/^https?:$/.test(URL.parse(server.baseUrl)?.protocol ?? "")) {
    throw new Error(`baseUrl must be an address that starts with http:// or https://, and is ${server.baseUrl}.`);
  }
  const transport: Transport = async (request, { signal, onText }) => {
    const body = { stream_options: { include_usage: true }, ...server.body, ...chatRequestOf(request), stream: true };
    const response = await ask(server, "chat/completions", { method: "POST", body: JSON.stringify(body), signal });
    if (/json$|html$/.test(response.headers.get("content-type")?.split(";")[0] ?? "")) {
      throw serverError("The server's reply is not a stream, so check baseUrl", await response.text(), response.status);
    }
    if (!response.body) throw new TransportError("transient", "The server's reply was empty.");
    return readChatStream(response.body, onText);
  };
  return Object.assign(transport, { endpoint: server.baseUrl, options: server.body });
}

/** A redirect is not followed, since the request was filtered for this server and no other. */
export async function ask(
  { baseUrl, apiKey, headers }: ServerOptions,
  path: string,
  init: RequestInit,
): Promise<Response> {
  const url = new URL(baseUrl);
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/${path}`;
  const response = await fetch(url, {
    ...init,
    redirect: "manual",
    headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }), ...headers },
  }).catch((error: Error) => {
    throw new TransportError("transient", `${url.origin} could not be reached: ${error.cause ?? error}`);
  });
  if (response.ok) return response;
  throw serverError(`${url.origin} answered ${response.status}`, await response.text(), response.status);
}
