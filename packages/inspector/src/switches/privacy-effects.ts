import type { Policy } from "@plimsoll/core/privacy/destination";
import { counted } from "@plimsoll/core/usage/figures";
import { providerOf } from "@plimsoll/pi/catalogue/catalogue";
import type { Basis } from "../api/session-views.ts";
import { describeTally, type Screened, screenContext, tallyOf } from "../privacy/screening.ts";
import type { SessionPrivacy } from "../privacy/session-privacy.ts";
import { type Finding, finding, type Share } from "./effects.ts";
import type { Moment } from "./moment.ts";

/** What Pi alone sends that the rules would have held back. */
export function exposedAt(privacy: SessionPrivacy, { path, parts, to }: Moment): Finding {
  const { locality, policy } = privacy.clearance(to);
  if (locality === "local") return finding("neutral", "The model is local, so nothing leaves your machines.");
  const restricted = screenContext(privacy, path, policy).filter(({ withheld }) => withheld.length > 0);
  const holders = parts.filter((part) => privacy.secrets.inPart(part, to).length > 0);
  const secrets = privacy.secrets.count(
    holders.flatMap((part) => privacy.secrets.inPart(part, to)).map(({ placeholder }) => placeholder),
  );
  const exposed = [
    ...(secrets > 0 ? [counted(secrets, "secret")] : []),
    ...(restricted.length > 0 ? [`the restricted text in ${counted(restricted.length, "message")}`] : []),
  ];
  if (exposed.length === 0) return finding("neutral", "No secret or restricted text was found.");
  const ids = new Set([
    ...holders.map(({ entry }) => entry.id),
    ...restricted.flatMap(({ record }) => record?.id ?? []),
  ]);
  const shares = [...ids].map((entryId) => ({ entryId, tokens: 0 }));
  return finding(
    "danger",
    `Nothing is withheld: ${providerOf(to)} receives ${exposed.join(" and ")}.`,
    "estimated",
    shares,
  );
}

/** What a policy holds back of some screened messages. */
export function withheldAt(
  privacy: SessionPrivacy,
  { to }: Moment,
  policy: Policy,
  screened: readonly Screened[],
  basis: Basis,
): Finding {
  const isLocal = privacy.clearance(to).locality === "local";
  const tally = tallyOf(privacy, screened);
  if (isLocal && tally.withheld === 0) return finding("neutral", "The model is local, so nothing is withheld.");
  if (tally.secrets + tally.withheld === 0) return finding("neutral", "Nothing is withheld.");
  const tone = tally.secrets > 0 && !policy.redactSecrets ? "danger" : "success";
  return finding(
    tone,
    `${providerOf(to)} may receive ${describeTally(tally, policy)}.`,
    basis,
    screened.flatMap(shareOf),
  );
}

function shareOf({ record, withheld, secrets }: Screened): Share[] {
  return record && withheld.length + secrets.length > 0 ? [{ entryId: record.id, tokens: 0 }] : [];
}
