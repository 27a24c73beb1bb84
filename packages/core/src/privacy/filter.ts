import type { Message } from "../history/message.ts";
import { Classifier } from "./classifier.ts";
import { type Policy, rulesKey } from "./destination.ts";
import { FilteredHistory } from "./filtered-history.ts";
import { type PrivacyNote, provenanceOf, type SessionFacts } from "./provenance.ts";
import { Scans } from "./scans.ts";
import type { Secret, SecretScanner } from "./secrets.ts";

/** As in the adapter contract, each array stays the same object for as long as it only grows. */
export interface PrivateHistory {
  messages: readonly Message[];
  privacyNotes?: readonly PrivacyNote[];
}

interface Reading {
  source: readonly Message[];
  key: string;
  classifier: Classifier;
  views: Map<string, FilteredHistory>;
}

/** Filters one session's history for any destination. The result depends on its arguments alone; the state is a cache. */
export class PrivacyFilter {
  readonly #facts: SessionFacts;
  readonly #scans: Scans;
  #reading: Reading | undefined;

  constructor(scanner: SecretScanner, facts: SessionFacts) {
    this.#scans = new Scans(scanner);
    this.#facts = facts;
  }

  /** Costs what the history has gained. A later call with the same policy may update the object that it returned. */
  apply({ messages, privacyNotes = [] }: PrivateHistory, policy: Policy): FilteredHistory {
    const key = `${rulesKey(policy)} ${privacyNotes.length}`;
    const last = this.#reading;
    // Work that a fault left half done must not be trusted by the next call.
    this.#reading = undefined;
    const reading: Reading =
      last?.source === messages && last.key === key
        ? last
        : {
            source: messages,
            key,
            classifier: new Classifier(policy, this.#facts, this.#scans, provenanceOf(privacyNotes)),
            views: new Map(),
          };
    const { classifier, views } = reading;
    for (const message of messages.slice(classifier.classified.length)) classifier.add(message);
    const viewKey = `${policy.allowed} ${policy.redactSecrets}`;
    const view = views.get(viewKey) ?? new FilteredHistory(policy, classifier, this.#scans);
    views.set(viewKey, view);
    view.catchUp(messages);
    this.#reading = reading;
    return view;
  }

  /** The secret that a placeholder stands for, if this filter has seen it. */
  secretOf(placeholder: string): Secret | undefined {
    return this.#scans.secrets.get(placeholder);
  }
}
