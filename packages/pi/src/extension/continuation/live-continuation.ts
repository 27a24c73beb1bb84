import { whyNotAllowed } from "@plimsoll/core/continuation/eligibility";
import { type Failure, rejectionOf } from "@plimsoll/core/continuation/rejection";
import {
  bodyFor,
  type Circumstances,
  ResponseChain,
  type ResponsesRequest,
  type Step,
  type WholeReason,
} from "@plimsoll/core/continuation/response-chain";
import { asFields } from "../../session/fields.ts";
import { modelKey } from "../../session/messages.ts";
import type { LiveSession } from "../live-session.ts";
import type { PiModel } from "../pi-types.ts";
import { continuedStream, type Sending } from "./continued-stream.ts";
import {
  ProviderWrapper,
  RESPONSES_API,
  type Stream,
  type StreamArguments,
  type StreamFunction,
} from "./provider-wrapper.ts";

/** A provider that loses this many handles in a row is costing a round trip on each call. */
const MOST_REJECTIONS = 3;

/** A call whose payload has passed every hook. */
interface Call {
  model: PiModel;
  request: ResponsesRequest;
  circumstances: Circumstances;
}

/** Native continuation for one of Pi's sessions. */
export class LiveContinuation {
  /** Requests since the session was opened. A rejected one counts only as that, and its replay as whole. */
  readonly counts = { continued: 0, whole: 0, rejected: 0 };
  last: { reason: WholeReason | undefined; sentItems: number; items: number } | undefined;
  readonly #session: LiveSession;
  readonly #chain = new ResponseChain();
  readonly #wrapper = new ProviderWrapper((inner, ...call) => this.#stream(inner, call));
  /** The providers that turned out to keep no responses. */
  readonly #stateless = new Set<string>();
  #rejectionsInARow = 0;

  constructor(session: LiveSession) {
    this.#session = session;
  }

  /** A sentence. Undefined if the model's calls are continued. */
  whyOff(model = this.#session.adapter.context.model): string | undefined {
    if (!model) return "No model is selected.";
    const key = modelKey(model.provider, model.id);
    const { modelRegistry } = this.#session.adapter.context;
    const refusal = whyNotAllowed(this.#session.settings(), key);
    if (refusal) return refusal;
    if (model.api !== RESPONSES_API) return `${key} uses the ${model.api} API, and only ${RESPONSES_API} is continued.`;
    if (modelRegistry.isUsingOAuth(model)) return "It needs an API key, and this provider is used through a sign-in.";
    if (this.#stateless.has(model.provider)) return `${model.provider} does not keep responses for this account.`;
    if (this.#wrapper.wouldDisplace(modelRegistry, model.provider)) {
      return `Another extension supplies the provider ${model.provider}.`;
    }
    return undefined;
  }

  /** Before each call: the wrapper is there only while the settings and the model allow it. */
  turnStarts(): void {
    const { model, modelRegistry } = this.#session.adapter.context;
    if (model && !this.whyOff(model)) this.#wrapper.install(modelRegistry, model.provider);
    else this.close();
  }

  drop(reason: WholeReason): void {
    this.#chain.drop(reason);
  }

  /** The registry outlives the session. */
  close(): void {
    this.#chain.drop("first");
    this.#wrapper.remove(this.#session.adapter.context.modelRegistry);
  }

  #stream(inner: StreamFunction, call: StreamArguments): Stream {
    const [model, , options] = call;
    // Summaries and extensions' calls have no payload hook, and cache warming asks not to be continued.
    const isTurn =
      options?.onPayload &&
      !options.disableContinuation &&
      options.sessionId === this.#session.adapter.context.sessionManager.getSessionId();
    if (!isTurn) return inner(...call);
    return continuedStream(inner, call, (payload) => this.#guarded(() => this.#prepare(model, payload)));
  }

  #prepare(model: PiModel, payload: unknown): Sending | undefined {
    const fields = asFields(payload);
    // A payload that privacy refused has no input. One that names a state is another extension's work.
    const isOurs = Array.isArray(fields.input) && !fields.previous_response_id && !fields.conversation;
    if (!isOurs || this.whyOff(model)) return undefined;
    const request = fields as ResponsesRequest;
    const destination = JSON.stringify([model.provider, model.baseUrl, model.id]);
    const circumstances = { destination, privacy: this.#session.privacy.call?.policy };
    const { maxStateAgeMs } = this.#session.settings().nativeContinuation;
    const step = this.#chain.next(request, circumstances, Date.now(), maxStateAgeMs);
    return this.#sending({ model, request, circumstances }, step);
  }

  /** A fault of ours leaves the call as Pi would have made it. */
  #guarded(decide: () => Sending | undefined): Sending | undefined {
    try {
      return decide();
    } catch (error) {
      this.#session.fault(`Continuation failed: ${(error as Error).message}`);
      return undefined;
    }
  }

  #sending(call: Call, step: Step): Sending {
    const { request, circumstances } = call;
    const body = bodyFor(request, step);
    const reason = step.kind === "whole" ? step.reason : undefined;
    this.counts[step.kind]++;
    this.last = { reason, sentItems: body.input.length, items: request.input.length };
    return {
      body,
      finished: (response) => {
        if (reason !== "rejected") this.#rejectionsInARow = 0;
        this.#chain.finished({ request, circumstances, response, time: Date.now() });
      },
      failed: (failure) => this.#guarded(() => this.#replay(call, step, failure)),
    };
  }

  #replay(call: Call, step: Step, failure: Failure): Sending | undefined {
    const rejection = rejectionOf(failure, step.kind === "continued");
    if (!rejection) return undefined;
    this.counts[step.kind]--;
    this.counts.rejected++;
    const isStateless = rejection === "stateless" || ++this.#rejectionsInARow >= MOST_REJECTIONS;
    if (isStateless) this.#stateless.add(call.model.provider);
    if (!this.#session.settings().nativeContinuation.retryManagedReplay) return undefined;
    const replay = this.#sending(call, { kind: "whole", reason: "rejected" });
    // Storage is not asked for where it can be of no use, or is no longer allowed.
    return this.whyOff(call.model) ? { ...replay, body: call.request } : replay;
  }
}
