import type { RecordView } from "@plimsoll/inspector/memory/memory-views";
import { ThumbsDown, ThumbsUp, Trash2 } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Button } from "../components/button.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { formatDateTime } from "../format/time.ts";
import { SessionLink, Sources } from "./sources.tsx";

type Facts = Record<string, ReactNode>;

function factsOfKind({ content, acceptedBy }: RecordView): Facts {
  switch (content.kind) {
    case "fact": {
      const { type, title, subject, tags, detail } = content;
      return { Type: type !== "fact" && type, Title: title, About: subject, Tags: tags?.join(", "), Detail: detail };
    }
    case "agreement": {
      const { binding } = content;
      const parties = acceptedBy.map((party) => (party === "user" ? "you" : "the agent"));
      return {
        "Accepted by": parties.join(" and ") || "nobody yet",
        "Done when":
          binding && (binding.kind === "todo" ? `“${binding.item}” is marked done` : `${binding.command} succeeds`),
      };
    }
    case "trait":
      return {
        When: content.situation,
        Dimension: content.dimension.replaceAll("_", " "),
        Confidence: `${Math.round(content.confidence * 100)}%, by the model’s own estimate`,
        Core: content.core,
      };
    default:
      return {};
  }
}

export function RecordFacts({ record, onChoose }: { record: RecordView; onChoose(key: string): void }): ReactNode {
  const { content, where, project, sessions, reason, supersededBy } = record;
  const facts: Facts = {
    Applies: project ? `In ${project}` : where,
    "Held in": sessions.length > 0 && (
      <ShowMore rows={sessions} first={5}>
        {(shown) =>
          shown.map((session) => (
            <div key={session.key ?? session.id}>
              <SessionLink session={session} />
            </div>
          ))
        }
      </ShowMore>
    ),
    ...factsOfKind(record),
    From: content.validFrom !== undefined && formatDateTime(content.validFrom),
    Until: content.validUntil !== undefined && formatDateTime(content.validUntil),
    Privacy: content.level,
    Why: reason,
    "Replaced by": supersededBy && (
      <button type="button" className="link" onClick={() => onChoose(supersededBy)}>
        {supersededBy}
      </button>
    ),
  };
  return (
    <dl className="record-facts">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

export function Evidence({ record, onRemove }: { record: RecordView; onRemove(id: string): void }): ReactNode {
  if (record.evidence.length === 0) return null;
  return (
    <section>
      <h3 className="section-title">Evidence</h3>
      <ul className="plain-list record-evidence">
        {record.evidence.map(({ id, against, text, choice, at, sources }) => (
          <li key={id} data-tone={against ? "warning" : "success"}>
            {against ? <ThumbsDown role="img" aria-label="Against" /> : <ThumbsUp role="img" aria-label="For" />}
            <div>
              <q>{text}</q>
              <div className="memory-source">
                About: {choice} · {formatDateTime(at)}
              </div>
              <Sources sources={sources} />
            </div>
            <Button variant="icon" aria-label="Remove this evidence…" onClick={() => onRemove(id)}>
              <Trash2 />
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function History({ record: { history } }: { record: RecordView }): ReactNode {
  return (
    <section>
      <h3 className="section-title">History</h3>
      <ShowMore rows={history} first={20}>
        {(shown) => (
          <ol className="plain-list record-history" aria-label="History">
            {shown.map(({ number, at, text, sources }) => (
              <li key={number}>
                <div className="memory-source">
                  <strong>{number === 1 ? "Added" : `Revision ${number}`}</strong> · {formatDateTime(at)}
                </div>
                {history.length > 1 && <p>{text}</p>}
                <Sources sources={sources} />
              </li>
            ))}
          </ol>
        )}
      </ShowMore>
    </section>
  );
}
