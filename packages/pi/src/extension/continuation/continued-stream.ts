import { type Failure, HANDLE_IGNORED } from "@plimsoll/core/continuation/rejection";
import type { Item } from "@plimsoll/core/continuation/replayed-items";
import type { StoredResponse } from "@plimsoll/core/continuation/response-chain";
import { asFields, asText, type Fields } from "../../session/fields.ts";
import type { Stream, StreamArguments, StreamFunction } from "./provider-wrapper.ts";

/** A request that asks the provider to store its response, and what is to follow it. */
export interface Sending {
  body: Item;
  finished(response: StoredResponse): void;
  /** What to send in its place, if anything. */
  failed(failure: Failure): Sending | undefined;
}

/**
 * One call of a turn. `prepare` is given the payload after every hook, privacy's among them, and may leave it alone.
 * A replay is made from that same payload, so no hook runs twice.
 */
export function continuedStream(
  inner: StreamFunction,
  [model, context, options]: StreamArguments,
  prepare: (payload: unknown) => Sending | undefined,
): Stream {
  let sending: Sending | undefined;
  let status: number | undefined;
  let output: Item[] = [];
  let response: StoredResponse | undefined;
  const handles = new Set<string>();

  function observe(event: Fields, handle: unknown): void {
    const fields = asFields(event.response);
    const id = asText(fields.id);
    if (id) handles.add(id);
    // A server that keeps no state may take the field and answer the new part alone.
    const isIgnored = event.type === "response.created" && handle && fields.previous_response_id !== handle;
    if (isIgnored) throw new Error(HANDLE_IGNORED);
    if (event.type === "response.output_item.done") output.push(asFields(event.item));
    if (event.type === "response.completed" && id) response = { id, output };
    // Pi reads the event next and would put the id in the session file. With the account's key, it fetches the conversation.
    delete fields.id;
    delete fields.previous_response_id;
  }

  function hideHandles(message: { errorMessage?: string }): void {
    for (const handle of handles) message.errorMessage &&= message.errorMessage.replaceAll(handle, "[response id]");
  }

  const attempt = (): Stream =>
    inner(model, context, {
      ...options,
      async onPayload(built, target) {
        if (sending) return sending.body;
        const payload = (await options?.onPayload?.(built, target)) ?? built;
        sending = prepare(payload);
        if (sending?.body.previous_response_id) handles.add(asText(sending.body.previous_response_id));
        return sending?.body ?? payload;
      },
      onResponse(received, target) {
        status = received.status;
        return options?.onResponse?.(received, target);
      },
      onProviderStreamEvent(data, target) {
        if (sending?.body.store) observe(asFields(data), sending.body.previous_response_id);
        return options?.onProviderStreamEvent?.(data, target);
      },
    });

  const first = attempt();
  // The engine imports no code of Pi's, which would slow its loading.
  const outer = new (first.constructor as new () => Stream)();
  let hasStarted = false;

  async function forward(source: Stream, mayReplay: boolean): Promise<void> {
    for await (const event of source) {
      if (mayReplay && event.type === "error" && event.reason === "error" && event.error.content.length === 0) {
        const replay = sending?.failed({ status, message: event.error.errorMessage ?? "" });
        if (replay) {
          [sending, status, output] = [replay, undefined, []];
          return forward(attempt(), false);
        }
      }
      if (event.type === "done" && response) sending?.finished(response);
      if (event.type === "error") hideHandles(event.error);
      if (event.type !== "start" || !hasStarted) outer.push(event);
      hasStarted = true;
    }
  }

  void forward(first, true).finally(() => outer.end());
  return outer;
}
