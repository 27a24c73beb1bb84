import type { LocalKvAnswer, LocalKvIdentity, LocalKvPort } from "@plimsoll/core/local-kv/port";
import * as z from "zod";
import { ask, openAiCompatible, type ServerOptions } from "./openai-compatible.ts";
import type { Transport } from "./transport.ts";

export interface LlamaCppOptions extends ServerOptions {
  /** The server's slot that this session keeps to while reuse is on. Give concurrent sessions one each. */
  slot?: number;
}

const LONGEST_WAIT_MS = 5000;

const properties = z.object({ model_path: z.string(), chat_template: z.string(), build_info: z.string() });
const slots = z.array(z.object({ id: z.number(), is_processing: z.boolean(), id_task: z.number().optional() }));

/** A callback for llama.cpp's `llama-server`, with a port for local KV reuse. `baseUrl` may end in `/v1`. */
export function llamaCpp({ slot = 0, ...options }: LlamaCppOptions): Transport {
  const root = { ...options, baseUrl: options.baseUrl.replace(/(?:\/v1)?\/*$/, "") };
  const chat = (body: object): Transport =>
    openAiCompatible({ ...root, baseUrl: `${root.baseUrl}/v1`, body: { ...root.body, ...body } });
  const ways = {
    off: chat({}),
    reuse: chat({ id_slot: slot, cache_prompt: true }),
    replay: chat({ id_slot: slot, cache_prompt: false }),
  };
  const transport: Transport = (request, sending) => ways[sending.localKv ?? "off"](request, sending);
  return Object.assign(transport, { endpoint: ways.off.endpoint, options: root.body, localKv: slotPort(root, slot) });
}

/** The handle is the slot's last task. Another client's call changes that, and a restarted server has none. */
function slotPort(server: ServerOptions, slot: number): LocalKvPort {
  let held: { fingerprint: string; task: number } | undefined;
  const read = async (path: string, signal: AbortSignal): Promise<unknown> =>
    (await ask(server, path, { signal: AbortSignal.any([signal, AbortSignal.timeout(LONGEST_WAIT_MS)]) })).json();
  const readSlot = async (signal: AbortSignal): Promise<z.output<typeof slots>[number] | undefined> =>
    slots.parse(await read("slots", signal)).find(({ id }) => id === slot);
  return {
    contract: "local-kv-runtime-port-v1",
    async identify(signal): Promise<LocalKvIdentity> {
      const { model_path, chat_template, build_info } = properties.parse(await read("props", signal));
      return { modelRevision: `${model_path}\n${chat_template}`, runtimeRevision: build_info };
    },
    async tryReuse(fingerprint, signal): Promise<LocalKvAnswer> {
      const state = await readSlot(signal);
      if (!state) return "unavailable";
      if (state.is_processing) return "rejected";
      return held?.fingerprint === fingerprint && held.task === state.id_task ? "hit" : "miss";
    },
    async remember(fingerprint, signal): Promise<void> {
      const task = (await readSlot(signal))?.id_task;
      held = task === undefined ? undefined : { fingerprint, task };
    },
  };
}
