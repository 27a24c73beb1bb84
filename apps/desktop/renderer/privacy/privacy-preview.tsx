import "./privacy-preview.css";
import type { SessionRow } from "@plimsoll/inspector/api/library-views";
import type { PreviewRow } from "@plimsoll/inspector/privacy/privacy-views";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { callApi } from "../api/client.ts";
import { useApi } from "../api/use-api.ts";
import { Badge } from "../components/badge.tsx";
import { BasisLabel } from "../components/basis-label.tsx";
import { countOf } from "../format/numbers.ts";
import { href } from "../routing/route.ts";
import { lastOpenedSession } from "../routing/router.ts";

interface PrivacyPreviewProps {
  projectKey: string | undefined;
  /** Changes with the rules, also when their file is edited elsewhere. */
  rules: string;
}

/** What the privacy settings do to the session that was opened last, or else to the newest. */
export function PrivacyPreview({ projectKey, rules }: PrivacyPreviewProps): ReactNode {
  const last = lastOpenedSession();
  const sessions = useApi("sessions", {}).data ?? [];
  const project = sessions.find(({ key }) => key === projectKey)?.cwd;
  const candidates = sessions.filter(({ cwd }) => project === undefined || cwd === project);
  const session =
    candidates.find(({ key }) => key === last) ?? candidates.toSorted((a, b) => b.updatedAt - a.updatedAt)[0];
  return (
    <aside className="privacy-preview" aria-label="Preview">
      {session ? (
        <Preview key={session.key} session={session} rules={rules} />
      ) : (
        <p className="faint">Open a session to preview these rules on it.</p>
      )}
    </aside>
  );
}

function Preview({ session: { key, title }, rules }: { session: SessionRow; rules: string }): ReactNode {
  const { data, error } = useQuery({
    queryKey: ["privacyPreview", { key }, rules],
    queryFn: () => callApi("privacyPreview", { key }),
    placeholderData: keepPreviousData,
  });
  if (!data)
    return <p className="faint">{error ? `There is no preview: ${error.message}` : "Working out a preview…"}</p>;
  const address = (to?: string): string => href({ screen: "session", key, tab: "privacy", to });
  return (
    <>
      <h3 className="spread section-title">
        <span className="truncate">
          Preview on{" "}
          <a className="link" href={address()}>
            {title || "an untitled session"}
          </a>
        </span>
        <BasisLabel basis="simulated" />
      </h3>
      <p role="status">{data.headline}</p>
      <ul className="plain-list">
        {data.rows.map((row) => (
          <li key={row.destination.model}>
            <p className="spread preview-line">
              <a className="link truncate" title={row.destination.explanation} href={address(row.destination.model)}>
                {row.destination.model}
              </a>
              <span className="faint">{row.destination.isLocal ? "local" : "remote"}</span>
            </p>
            <Counts row={row} />
          </li>
        ))}
      </ul>
    </>
  );
}

function Counts({ row }: { row: PreviewRow }): ReactNode {
  const { replacedSecrets, exposedSecrets, withheldMessages, destination } = row;
  if (replacedSecrets + exposedSecrets + withheldMessages === 0) return <Badge>Receives everything</Badge>;
  return (
    <>
      {withheldMessages > 0 && <Badge tone="warning">Text withheld in {countOf(withheldMessages, "message")}</Badge>}
      {replacedSecrets > 0 && <Badge tone="success">{countOf(replacedSecrets, "secret")} replaced</Badge>}
      {exposedSecrets > 0 && (
        <Badge tone={destination.isLocal ? "neutral" : "danger"}>{countOf(exposedSecrets, "secret")} sent</Badge>
      )}
    </>
  );
}
