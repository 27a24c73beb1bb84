import { OpenSession } from "@plimsoll/inspector/session/open-session";
import { analysisOf, type SessionAnalysis } from "@plimsoll/inspector/session/session-analysis";
import { loadCatalogue } from "@plimsoll/pi/catalogue/catalogue";
import { agentDir } from "@plimsoll/pi/locations";
import { resolveSession } from "./resolve-session.ts";

/** Opens the session that a command's argument names. */
export async function analyseSession(name: string): Promise<SessionAnalysis> {
  const session = new OpenSession(await resolveSession(name));
  const fatal = session.read.problems.find(({ kind }) => kind === "notASession");
  if (fatal) throw new Error(`${session.path}: ${fatal.message}`);
  return analysisOf(session, await loadCatalogue(agentDir()), agentDir());
}
