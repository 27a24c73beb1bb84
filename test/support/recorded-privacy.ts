import { privacyOf } from "@plimsoll/inspector/privacy/session-privacy";
import { OpenSession } from "@plimsoll/inspector/session/open-session";
import { analysisOf } from "@plimsoll/inspector/session/session-analysis";
import { loadCatalogue } from "@plimsoll/pi/catalogue/catalogue";

/** A session file, opened as the Switches and Privacy tabs open it. */
export async function openRecorded(path: string, agentDir: string) {
  return privacyOf(analysisOf(new OpenSession(path), await loadCatalogue(agentDir), agentDir), agentDir);
}
