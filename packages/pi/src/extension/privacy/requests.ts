import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { clearanceFor, isOpen, type Policy, satisfies, whyClosed } from "@plimsoll/core/privacy/destination";
import { asFields, asText } from "../../session/fields.ts";
import type { PiMessage } from "../pi-types.ts";
import type { SelectedModel } from "./destinations.ts";
import { causeOf, type GateHost, type PrivacyGate } from "./gate.ts";
import { PayloadCheck } from "./payload-check.ts";
import { harmlessMessages, refuse } from "./refusal.ts";

/** Guards the calls of a turn, and the cache warming that repeats them. No method throws. */
export class RequestGuard {
  readonly #host: GateHost;
  readonly #gate: PrivacyGate;
  readonly #payloads = new PayloadCheck();
  /** Pi picks a call's model before our hook runs, so it may be any that was selected since the turn began. */
  #selected = new Set<SelectedModel>();
  #isRefused = false;
  #changes: string | undefined;

  constructor(host: GateHost, gate: PrivacyGate) {
    [this.#host, this.#gate] = [host, gate];
  }

  turnStarts({ model }: ExtensionContext): void {
    this.#selected = new Set([model]);
  }

  modelSelected(model: SelectedModel): void {
    this.#selected.add(model);
  }

  /** `build` makes the call's messages, and passes all that it takes from Pi through the gate's cleaner. */
  async messages(context: ExtensionContext, build: () => PiMessage[]): Promise<PiMessage[]> {
    try {
      await this.#gate.locate();
      const { policy } = this.#gate.beginCall();
      const closed = whyClosed(policy);
      if (closed)
        return this.#refuse(context, `Nothing was sent: ${closed}. Switch to a local model, or see /context config.`);
      const messages = build();
      this.#isRefused = false;
      this.#announce(policy);
      return messages;
    } catch (error) {
      return this.#refuse(context, `Nothing was sent, because the privacy check failed: ${causeOf(error)}`);
    }
  }

  /** Undefined leaves the payload as it is. No provider takes an empty one. */
  async payload(context: ExtensionContext, payload: unknown): Promise<unknown> {
    if (this.#isRefused) return {};
    try {
      if (!this.#gate.isOn) return undefined;
      const objection = await this.#objection(context, asText(asFields(payload).model));
      const policy = this.#gate.call?.policy;
      if (!objection && policy)
        return isOpen(policy) ? undefined : this.#payloads.filter(payload, this.#gate.view(policy));
      this.#refuse(context, `Nothing was sent, because ${objection}. Send your message again.`);
    } catch (error) {
      this.#refuse(context, `Nothing was sent, because the privacy check failed: ${causeOf(error)}`);
    }
    return {};
  }

  /** Warming sends the last request again, which the settings may no longer allow. */
  mayWarm(): boolean {
    try {
      const { call } = this.#gate;
      return !this.#isRefused && call !== undefined && satisfies(call.policy, this.#gate.clearance(call.model).policy);
    } catch {
      return false;
    }
  }

  async #objection(context: ExtensionContext, payloadModel: string): Promise<string | undefined> {
    const { call, destinations } = this.#gate;
    if (!call) return "the request had not been filtered";
    const selected = [...new Set([call.model, ...this.#selected])];
    const named = (model: SelectedModel): boolean => model?.id === payloadModel;
    // A router's policy already holds for any model. Otherwise, an unexpected name may be any provider's.
    const isExpected = selected.some(named) || destinations.of(call.model).router;
    const others = isExpected ? [] : context.modelRegistry.getAll().filter(named);
    for (const model of selected.some(named) ? selected.filter(named) : [...selected, ...others]) {
      await this.#gate.locate(model);
      const destination = { ...destinations.of(model), model: payloadModel || model?.id };
      if (!satisfies(call.policy, clearanceFor(destination, this.#host.settings()).policy)) {
        return `the request held more than ${destination.provider}/${destination.model} may receive: the model or the settings changed meanwhile`;
      }
    }
    return undefined;
  }

  /** Says once for each kind what the model is not being shown, so that its confusion has an explanation. */
  #announce(policy: Policy): void {
    const changes = this.#gate.call?.receipt?.changes;
    if (!changes || changes === this.#changes) return;
    this.#changes = changes;
    const view = this.#gate.view(policy);
    const withheld = view.withheld();
    if (view.secrets().length > 0) this.#host.tellOnce("Secrets were replaced by placeholders. See /context privacy.");
    if (withheld.some(({ cause }) => cause === "inherited")) {
      this.#host.tellOnce("Replies that were written from restricted text are withheld too. See /context privacy.");
    } else if (withheld.length > 0) this.#host.tellOnce("Restricted text was withheld. See /context privacy.");
  }

  #refuse(context: ExtensionContext, reason: string): PiMessage[] {
    this.#isRefused = true;
    refuse(context, reason);
    return harmlessMessages();
  }
}
