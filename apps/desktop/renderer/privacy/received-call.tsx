import type { PrivacyView, PrivateItem, ReceivedPart } from "@plimsoll/inspector/privacy/privacy-views";
import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "../api/use-api.ts";
import { Badge } from "../components/badge.tsx";
import { BasisLabel } from "../components/basis-label.tsx";
import { KindIcon } from "../components/kind-icon.tsx";
import { Omitted } from "../components/omitted.tsx";
import { ScrollRegion } from "../components/scroll-region.tsx";
import { SegmentedControl } from "../components/segmented-control.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { EmptyState, Loaded } from "../components/states.tsx";
import { shortLabel } from "../context/short-label.ts";
import { countOf, formatCount } from "../format/numbers.ts";
import type { SessionRoute } from "../routing/route.ts";
import { choose } from "../routing/router.ts";
import { EntryLink } from "../session/entry-link.tsx";

/** A call's messages as one provider would receive them. */
export function ReceivedCall({ view, route }: { view: PrivacyView; route: SessionRoute }): ReactNode {
  const { items, destination } = view;
  const affected = items.filter(({ reasons, secrets }) => reasons.length + secrets > 0);
  const show = route.show === "all" ? "all" : "private";
  const listed = show === "all" ? items : affected;
  const chosen = items.find(({ key }) => key === route.item) ?? listed[0];
  const sets = [
    { value: "private", label: `Private ${formatCount(affected.length)}` },
    { value: "all", label: `All ${formatCount(items.length)}` },
  ];
  return (
    <section className="fill received-call" aria-label="The call as received">
      <header className="spread">
        <div>
          <h2>
            {view.headline} <BasisLabel basis={view.basis} />
          </h2>
          <p className="muted">
            {destination.explanation}{" "}
            <a className="link" href="#/settings">
              Change the rules
            </a>
          </p>
        </div>
        <SegmentedControl
          label="Messages to list"
          value={show}
          options={sets}
          onChange={(set) => choose({ show: set })}
        />
      </header>
      {chosen ? (
        <div className="split">
          <div className="received-items">
            <ShowMore rows={listed} first={100}>
              {(shown) =>
                shown.map((item) => <Line key={item.key} item={item} view={view} isChosen={item === chosen} />)
              }
            </ShowMore>
          </div>
          <Text key={chosen.key} item={chosen} view={view} route={route} />
        </div>
      ) : (
        <EmptyState icon={ShieldCheck} title="Nothing to hold back">
          No secret was found in this call, and no rule withholds any of it.
        </EmptyState>
      )}
    </section>
  );
}

function Line({ item, view, isChosen }: { item: PrivateItem; view: PrivacyView; isChosen: boolean }): ReactNode {
  const { key, kind, label, reasons, secrets } = item;
  const tone = view.redacts ? "success" : view.destination.isLocal ? "neutral" : "danger";
  return (
    <button type="button" className="choice item-line" aria-pressed={isChosen} onClick={() => choose({ item: key })}>
      <KindIcon kind={kind} />
      <span className="truncate item-label">{shortLabel(label)}</span>
      {reasons.length > 0 && <Badge tone="warning">Withheld</Badge>}
      {secrets > 0 && <Badge tone={tone}>{countOf(secrets, "secret")}</Badge>}
    </button>
  );
}

function Text({ item, view, route }: { item: PrivateItem; view: PrivacyView; route: SessionRoute }): ReactNode {
  const input = { key: route.key, call: view.call, model: view.destination.model, itemKey: item.key };
  const query = useApi("privacyItem", input, { keepPrevious: true });
  return (
    <ScrollRegion className="received-text" label="Text as received">
      <header className="spread">
        <span className="muted">{item.reasons.join(" ")}</span>
        {item.entryId && (
          <EntryLink from={route} entryId={item.entryId}>
            Show the original
          </EntryLink>
        )}
      </header>
      <Loaded query={query}>{(parts) => parts.map((part, index) => <Part key={index} part={part} />)}</Loaded>
    </ScrollRegion>
  );
}

const MEANINGS = {
  placeholder: "The provider receives this in place of a secret",
  withheld: "The provider receives this in place of restricted text",
  masked: "The provider receives the secret itself. It is masked only here",
};

function Part({ part: { heading, runs, omittedCharacters } }: { part: ReceivedPart }): ReactNode {
  return (
    <div>
      {heading && <h3 className="section-title">{heading}</h3>}
      <pre>
        {runs.map(({ kind, text }, index) =>
          kind === "plain" ? (
            text
          ) : (
            <mark key={index} data-kind={kind} title={MEANINGS[kind]}>
              {text}
            </mark>
          ),
        )}
      </pre>
      <Omitted characters={omittedCharacters} />
    </div>
  );
}
