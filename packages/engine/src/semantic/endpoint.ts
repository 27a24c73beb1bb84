import type { EmbeddingSource } from "@plimsoll/core/semantic/profile";
import { unit, type Vector } from "@plimsoll/core/semantic/vector";
import * as z from "zod";
import { printable } from "../text/printable.ts";
import type { Embedder } from "./embedder.ts";
import { fetchFault } from "./fetch-fault.ts";

/** A local server may have to load its model first. */
const TIMEOUT_MS = 60_000;
const QUOTED_CHARACTERS = 200;
const CLOSED = ["UND_ERR_SOCKET", "ECONNRESET", "EPIPE"];

const answer = z.object({
  data: z.array(z.object({ index: z.int().default(0), embedding: z.array(z.number()).min(1) })),
});

/** An OpenAI-compatible server. It is asked for one fixed word first, which shows that it works and with what length. */
export async function openEndpoint(
  { name, endpoint, model, apiKeyVariable }: Extract<EmbeddingSource, { kind: "endpoint" }>,
  env: Record<string, string | undefined>,
): Promise<Embedder> {
  const key = env[apiKeyVariable]?.trim();
  if (apiKeyVariable && !key) throw new Error(`${name} needs a key, and ${apiKeyVariable} is not set.`);
  const url = new URL(endpoint);
  url.pathname = url.pathname.replace(/(?:\/embeddings)?\/*$/, "/embeddings");
  // A server may quote the key that it refused.
  const withoutKey = (text: string): string => (key ? text.replaceAll(key, "…") : text);

  function post(texts: string[]): Promise<Response> {
    return fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model, input: texts.map((text) => text.toWellFormed()) }),
      // The text was cleared for this address alone.
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  }

  async function request(texts: string[], length?: number): Promise<Vector[]> {
    try {
      // A server may close an idle connection just as it is used again.
      const response = await post(texts).catch((error: Error & { cause?: NodeJS.ErrnoException }) =>
        CLOSED.includes(error.cause?.code ?? "") ? post(texts) : Promise.reject(error),
      );
      if (!response.ok) throw new Error(`it answered ${response.status} ${await response.text()}`);
      const rows = answer.safeParse(await response.json()).data?.data.sort((a, b) => a.index - b.index);
      if (rows?.length !== texts.length) throw new Error("its answer is not one embedding for each text");
      if (length && rows.some(({ embedding }) => embedding.length !== length))
        throw new Error("its vectors differ in length");
      return rows.map(({ embedding }) => unit(Float32Array.from(embedding)));
    } catch (error) {
      const cause = withoutKey(fetchFault(error)).replace(/\s+/g, " ").trim().slice(0, QUOTED_CHARACTERS);
      throw new Error(`Could not use ${name} at ${url.host}: ${printable(cause)}.`);
    }
  }

  const length = (await request(["plimsoll"]))[0]?.length;
  return { id: JSON.stringify([url.href, model, length]), embed: (texts) => request(texts, length) };
}
