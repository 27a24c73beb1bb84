import type { Settings } from "@plimsoll/core/config/schema";
import { splitKey } from "@plimsoll/core/models/model";
import { type Clearance, clearanceFor } from "@plimsoll/core/privacy/destination";
import type { PrivacyFilter } from "@plimsoll/core/privacy/filter";
import type { SecretScanner } from "@plimsoll/core/privacy/secrets";
import type { Catalogue } from "@plimsoll/pi/catalogue/catalogue";
import { type FilteredSession, sessionFilter } from "@plimsoll/pi/session/session-filter";
import type { OpenSession } from "../session/open-session.ts";

/** The filter that the extension had for this session. Apply it to a `RecordedHistory`'s snapshots. */
export function recordedFilter(
  session: OpenSession,
  scanner: SecretScanner,
  journal: () => NonNullable<FilteredSession["journal"]>,
): PrivacyFilter {
  return sessionFilter(scanner, {
    cwd: session.read.header?.cwd ?? "",
    journal: { call: (time, after) => journal().call(time, after) },
    entry(id) {
      const record = session.tree.get(id);
      return record && session.body(record);
    },
  });
}

/** `model` is `provider/id`. Its endpoint is the one that the catalogue has today. */
export function recordedClearance(model: string, catalogue: Catalogue, settings: Settings): Clearance {
  const endpoint = catalogue.find(model)?.baseUrl;
  const [provider, id] = splitKey(model);
  return clearanceFor({ provider, model: id, endpoint }, settings);
}
