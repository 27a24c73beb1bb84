import { promptTokens } from "@plimsoll/core/history/message";
import { isDistinctive, PLACEHOLDER } from "@plimsoll/core/privacy/secrets";
import { textsOf } from "@plimsoll/core/privacy/strings";
import { counted } from "@plimsoll/core/usage/figures";
import { providerOf } from "@plimsoll/pi/catalogue/catalogue";
import { NO_MODEL } from "@plimsoll/pi/session/messages";
import type { AnalysedCall } from "../session/call-analysis.ts";
import type { RequestPiece } from "../session/request-pieces.ts";
import type { Delivery, SecretsView, SecretView } from "./privacy-views.ts";
import type { SessionPrivacy } from "./session-privacy.ts";

/** Placeholders: of the secrets whose values were sent, and of those that were replaced. */
type Carried = Record<"sentTo" | "keptFrom", string[]>;

/** A request's piece, with all those before it. */
type Link = AnalysedCall["attribution"]["end"];

const NONE: Carried = { sentTo: [], keptFrom: [] };

export function sentSecrets(privacy: SessionPrivacy): SecretsView {
  const { analysis, secrets } = privacy;
  const { tree, calls } = analysis.session;
  const views = new Map<string, SecretView>();
  for (const { id, rule, entryId } of secrets.all) {
    const record = tree.get(entryId);
    const label = record ? secrets.labelOf(record) : "";
    views.set(id, { id, kind: kindOf(rule), entryId, label, sentTo: [], keptFrom: [] });
  }
  const known = new Map<Link, Carried>();
  for (let number = 1; views.size > 0 && number <= calls.length; number++) {
    const call = analysis.call(number);
    const carried = wasMade(privacy, call) ? carriedBy(privacy, call, known) : NONE;
    for (const way of ["sentTo", "keptFrom"] as const) {
      for (const { id } of secrets.named(carried[way])) deliver(privacy, views.get(id)?.[way] ?? [], call);
    }
  }
  const listed = [...views.values()].sort((a, b) => Number(hasLeft(b)) - Number(hasLeft(a)));
  return { headline: headlineOf(listed), secrets: listed };
}

export function revealSecret({ secrets }: SessionPrivacy, id: string): { value: string } {
  const [secret] = secrets.named([id]);
  if (!secret) throw new RangeError("This session holds no such secret.");
  return { value: secret.values.join("\n") };
}

/** A request that Plimsoll blocks is recorded as aborted. Any other failed call may have reached its provider. */
export function wasMade({ records }: SessionPrivacy, { model, record, usage }: AnalysedCall): boolean {
  return model !== NO_MODEL && !(records.length > 0 && record.outcome === "aborted" && promptTokens(usage) === 0);
}

function carriedBy(privacy: SessionPrivacy, call: AnalysedCall, known: Map<Link, Carried>): Carried {
  const { sentTo: values, keptFrom: placeholders } = heldBy(privacy, call, known);
  if (!privacy.receiptOf(call)?.policy.redactSecrets) return { sentTo: values, keptFrom: [] };
  // Unless the journal gives the very request, the pieces are the stored messages, from before the filter.
  if (!call.plan?.exact) return { sentTo: [], keptFrom: [...values, ...placeholders] };
  // A password such as `postgres` is replaced where it is set, and is an ordinary word elsewhere.
  const sentTo = values.filter((id) => privacy.secrets.named([id])[0]?.values.some(isDistinctive));
  return { sentTo, keptFrom: placeholders.filter((id) => !sentTo.includes(id)) };
}

/** A call shares its links with the one that it extends, so only what it adds is looked at. */
function heldBy(privacy: SessionPrivacy, { attribution, model }: AnalysedCall, known: Map<Link, Carried>): Carried {
  const found: Carried[] = [];
  let link = attribution.end;
  for (; link && !known.has(link); link = link.previous) found.push(carriedIn(privacy, link.piece, model));
  found.push(known.get(link) ?? NONE);
  const joined = (way: keyof Carried): string[] => [...new Set(found.flatMap((each) => each[way]))];
  const held = { sentTo: joined("sentTo"), keptFrom: joined("keptFrom") };
  known.set(attribution.end, held);
  return held;
}

function carriedIn({ secrets }: SessionPrivacy, { item, part }: RequestPiece, model: string): Carried {
  const values = item ? secrets.inMessage(item.message) : part ? secrets.inPart(part, model) : [];
  const keptFrom = item ? textsOf(item.message).flatMap((text) => text.match(PLACEHOLDER) ?? []) : [];
  return values.length + keptFrom.length > 0
    ? { sentTo: values.map(({ placeholder }) => placeholder), keptFrom }
    : NONE;
}

function deliver(privacy: SessionPrivacy, deliveries: Delivery[], { model, number, record }: AnalysedCall): void {
  const [provider, isLocal] = [providerOf(model), privacy.clearance(model).locality === "local"];
  const known = deliveries.find((each) => each.provider === provider && each.isLocal === isLocal);
  if (known) known.calls++;
  else deliveries.push({ provider, isLocal, firstCall: number, firstEntryId: record.id, calls: 1 });
}

function hasLeft({ sentTo }: SecretView): boolean {
  return sentTo.some(({ isLocal }) => !isLocal);
}

const KINDS: Record<string, string> = {
  "api-key": "API key",
  "private-key": "Private key",
  "url-password": "Password in a URL",
  "url-signature": "Signature in a URL",
  authorization: "Authorization header",
  password: "Password",
  "env-value": "Environment variable",
  "assigned-token": "Token",
  aws: "AWS key",
  github: "GitHub token",
  openai: "OpenAI key",
  jwt: "JSON Web Token",
};

/** Most of the other rules are named for a vendor. */
function kindOf(rule: string): string {
  return KINDS[rule] ?? `${rule.replaceAll("-", " ").replace(/^./, (first) => first.toUpperCase())} key`;
}

function headlineOf(secrets: readonly SecretView[]): string {
  if (secrets.length === 0) return "No secret was found in this session.";
  const left = secrets.filter(hasLeft);
  if (left.length === 0)
    return `This session holds ${counted(secrets.length, "secret")}, and none was sent to a remote provider.`;
  const providers = new Set(left.flatMap(({ sentTo }) => sentTo.flatMap((to) => (to.isLocal ? [] : to.provider))));
  const names = new Intl.ListFormat("en-US").format(providers);
  const advice = left.length === 1 ? "If it is real, rotate it." : "Rotate any that are real.";
  return `This session has sent ${counted(left.length, "secret")} to ${names}. ${advice}`;
}
