import { type Message, textOf } from "@plimsoll/core/history/message";
import { type ManifestItem, manifestOf } from "@plimsoll/core/planner/manifest";
import type { Clearance, Policy } from "@plimsoll/core/privacy/destination";
import { type Cause, WITHHELD_TEXT } from "@plimsoll/core/privacy/levels";
import { PLACEHOLDER } from "@plimsoll/core/privacy/secrets";
import { MASK } from "@plimsoll/core/privacy/spans";
import { mapStrings } from "@plimsoll/core/privacy/strings";
import { largestKind } from "@plimsoll/core/usage/tokens-by-kind";
import { providerOf } from "@plimsoll/pi/catalogue/catalogue";
import { NO_MODEL } from "@plimsoll/pi/session/messages";
import { oneLine } from "@plimsoll/pi/session/one-line";
import type { AnalysedCall } from "../session/call-analysis.ts";
import { partsOf } from "../session/item-view.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import type {
  DestinationView,
  PreviewRow,
  PrivacyPreview,
  PrivacyView,
  PrivateItem,
  ReceivedPart,
  TextRun,
} from "./privacy-views.ts";
import { describeTally, type Screened, screenBranch, screenContext, screenRequest, tallyOf } from "./screening.ts";
import { wasMade } from "./sent-secrets.ts";
import type { SessionPrivacy } from "./session-privacy.ts";

const CAUSES: Record<Cause, string> = {
  default: "that is the level of all text",
  marker: "it is marked so",
  path: "it comes from a file that a path rule covers",
  inherited: "it follows from a request that held such text",
  echo: "it repeats such text",
};

/** The preview's stand-in for wherever a local session may go next. */
const ANY_REMOTE = "another provider/any model";

export function privacyView(privacy: SessionPrivacy, call: number, model: string): PrivacyView {
  const clearance = privacy.clearance(model);
  const { policy } = clearance;
  const { screened, asSent } = screenCall(privacy, privacy.analysis.call(call), model);
  const tally = describeTally(tallyOf(privacy, screened), policy);
  return {
    call,
    headline: asSent
      ? `In call ${call}'s request, ${providerOf(model)} received ${tally}.`
      : `With Plimsoll and today's rules, ${providerOf(model)} may receive ${tally}.`,
    basis: asSent ? "reported" : "simulated",
    destination: destinationOf(privacy, model, clearance),
    redacts: policy.redactSecrets,
    items: screened.map((each, index) => itemOf(privacy, each, asSent?.[index])),
  };
}

/** The very request, if the journal has it and today's rules would filter it alike. Otherwise all that one may hold. */
function screenCall(
  privacy: SessionPrivacy,
  call: AnalysedCall,
  model: string,
): { screened: Screened[]; asSent?: ManifestItem[] } {
  const [path, { policy }, { plan }] = [privacy.pathBefore(call), privacy.clearance(model), call];
  const changes = privacy.filtered(path, policy).receipt?.changes ?? "";
  const isAlike = changes === (privacy.receiptOf(call)?.changes ?? "");
  if (plan?.exact && model === call.model && isAlike && wasMade(privacy, call)) {
    const { sent } = manifestOf(plan.branch, plan.layout, model, plan.length);
    return { screened: screenRequest(privacy, path, policy, sent), asSent: sent };
  }
  return { screened: possibleAfter(privacy, path, policy) };
}

function possibleAfter(privacy: SessionPrivacy, path: readonly EntryRecord[], policy: Policy): Screened[] {
  return (privacy.settings.context.mode === "managed" ? screenBranch : screenContext)(privacy, path, policy);
}

function itemOf(
  { secrets: found }: SessionPrivacy,
  { record, message, withheld, secrets }: Screened,
  sent: ManifestItem | undefined,
): PrivateItem {
  const isSystem = message.role === "system";
  const kinds = Object.keys((sent ?? record)?.measures ?? {});
  // A label is an opening, which may end in the middle of a value.
  const label = record ? found.labelOf(record) : oneLine(found.mask(textOf(message)));
  return {
    key: message.id,
    entryId: record?.id ?? null,
    kind: isSystem ? "system" : largestKind(Object.fromEntries(kinds.map((kind) => [kind, 1]))),
    label: isSystem ? "System prompt and tools" : label,
    reasons: withheld.map(({ level, cause }) => `Withheld as ${level}: ${CAUSES[cause]}.`),
    secrets: found.count(secrets),
  };
}

function destinationOf(
  { settings }: SessionPrivacy,
  model: string,
  { locality, reason, policy }: Clearance,
): DestinationView {
  const levels = new Intl.ListFormat("en-US").format(policy.allowed) || "no";
  const rule = !(settings.enabled && settings.privacy.enabled)
    ? "Privacy is turned off."
    : `It may receive ${locality === "local" ? "all" : levels} text.`;
  return { model, isLocal: locality === "local", explanation: `It is ${locality}, as ${reason}. ${rule}` };
}

/** One message's text as the model's provider would receive it, but with any secret that is left masked. */
export function receivedText(privacy: SessionPrivacy, call: number, model: string, key: string): ReceivedPart[] {
  const { screened } = screenCall(privacy, privacy.analysis.call(call), model);
  const message = screened.find(({ message }) => message.id === key)?.message;
  if (!message) throw new RangeError(`Call ${call} has no item ${key}.`);
  const mask = (text: string): string => privacy.secrets.mask(text);
  return partsOf(withTextMasked(message, mask), model).map((part) =>
    part.type === "image"
      ? {
          heading: "Image",
          runs: [{ kind: "plain", text: "Sent as it is: images are not scanned." }],
          omittedCharacters: 0,
        }
      : {
          heading: part.heading && mask(part.heading),
          runs: runsOf(mask(part.text)),
          omittedCharacters: part.omittedCharacters,
        },
  );
}

/** A message's own structure must stay as it is, even if a password is the word `text`. */
function withTextMasked(message: Message, mask: (text: string) => string): Message {
  const isStructure = (key: string, value: unknown): boolean =>
    /^(?:type|role|model)$/.test(key) && typeof value === "string";
  return mapStrings(message, mask, isStructure);
}

const STAND_IN = new RegExp(`(${PLACEHOLDER.source}|${WITHHELD_TEXT.source}|${MASK})`);

function runsOf(text: string): TextRun[] {
  return text.split(STAND_IN).map((run, index) => {
    if (index % 2 === 0) return { kind: "plain", text: run };
    return { kind: run === MASK ? "masked" : run.startsWith("[") ? "withheld" : "placeholder", text: run };
  });
}

/** The rules' effect on the last call of the branch that Pi would resume, for each provider that the branch used. */
export function privacyPreview(privacy: SessionPrivacy): PrivacyPreview {
  const { analysis } = privacy;
  const calls = analysis.callsOn(analysis.session.tree.branchThrough()).filter(({ model }) => model !== NO_MODEL);
  const last = calls.at(-1);
  if (!last) return { headline: "No model has been called in this session.", rows: [] };
  const models = [...Map.groupBy(calls.toReversed(), ({ model }) => providerOf(model)).values()].flatMap(
    ([latest]) => latest?.model ?? [],
  );
  const isRemote = (model: string): boolean => privacy.clearance(model).locality === "remote";
  if (!models.some(isRemote)) models.push(ANY_REMOTE);
  const path = privacy.pathBefore(last);
  let headline = "";
  const rows = models.map((model): PreviewRow => {
    const clearance = privacy.clearance(model);
    const { policy } = clearance;
    const tally = tallyOf(privacy, possibleAfter(privacy, path, policy));
    if (isRemote(model))
      headline ||= `Of call ${last.number}, ${providerOf(model)} would receive ${describeTally(tally, policy)}.`;
    const [replacedSecrets, exposedSecrets] = policy.redactSecrets ? [tally.secrets, 0] : [0, tally.secrets];
    const destination = destinationOf(privacy, model, clearance);
    return { destination, replacedSecrets, exposedSecrets, withheldMessages: tally.withheld };
  });
  return { headline, rows };
}
