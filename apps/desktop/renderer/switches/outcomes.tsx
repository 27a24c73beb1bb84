import type { Aspect, Effect, SwitchReport } from "@plimsoll/inspector/switches/switch-views";
import type { ReactNode } from "react";
import { Badge } from "../components/badge.tsx";
import { BasisLabel } from "../components/basis-label.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { countOf, formatCount, formatTokens } from "../format/numbers.ts";
import { href, type SessionRoute } from "../routing/route.ts";
import { EntryLink } from "../session/entry-link.tsx";
import { Comparison } from "./comparison.tsx";
import { RequestBar } from "./request-bar.tsx";
import { ToneIcon } from "./tone-icon.tsx";

const ASPECTS: [Aspect, string][] = [
  ["fit", "What fits"],
  ["cache", "Cache"],
  ["thinking", "Thinking"],
  ["images", "Images"],
  ["privacy", "Privacy"],
];

/** The new model's first call under Pi alone and with Plimsoll, side by side. */
export function Outcomes({ report, route }: { report: SwitchReport; route: SessionRoute }): ReactNode {
  const { stock, plimsoll, after, call } = report;
  const columns = [{ name: "Pi alone", ...stock }, ...(plimsoll ? [{ name: "With Plimsoll", ...plimsoll }] : [])];
  const scale = Math.max(after.limits?.window ?? 0, ...columns.map(({ request }) => request.tokens));
  const place = { screen: "session", key: route.key, leaf: route.leaf, call: call ?? undefined } as const;
  const links: Partial<Record<Aspect, string>> = {
    cache: href({ ...place, tab: "cost" }),
    privacy: call === null ? undefined : href({ ...place, tab: "privacy", to: after.key }),
  };
  return (
    <Comparison
      label="The first call"
      title="First call"
      columns={columns}
      note={({ request }) =>
        request.call !== null && <Badge tone="accent">as recorded, call {formatCount(request.call)}</Badge>
      }
      rows={[
        {
          name: "Request",
          cell: ({ request }) => <RequestBar request={request} model={after} scale={scale} route={route} />,
        },
        ...ASPECTS.map(([aspect, name]) => ({
          name,
          href: links[aspect],
          cell: ({ effects }: typeof stock) => <EffectText effect={effects[aspect]} route={route} />,
        })),
      ]}
    />
  );
}

function EffectText({ effect, route }: { effect: Effect; route: SessionRoute }): ReactNode {
  const { tone, text, basis, entries, count } = effect;
  if (!basis && tone === "neutral") return <span className="faint">{text}</span>;
  return (
    <div className="switch-effect">
      <ToneIcon tone={tone} />
      <div>
        {text} {basis && <BasisLabel basis={basis} />}
        {count === 1 && <Entries entries={entries} route={route} />}
        {count > 1 && (
          <details>
            <summary className="link">
              {count > entries.length && `The largest ${formatCount(entries.length)} of `}
              {countOf(count, "entry", "entries")}
            </summary>
            <Entries entries={entries} route={route} />
          </details>
        )}
      </div>
    </div>
  );
}

function Entries({ entries, route }: { entries: Effect["entries"]; route: SessionRoute }): ReactNode {
  return (
    <ShowMore rows={entries} first={8}>
      {(shown) => (
        <ul className="plain-list">
          {shown.map(({ entryId, label, tokens }) => (
            <li key={entryId}>
              <EntryLink from={route} entryId={entryId}>
                {label}
              </EntryLink>
              {tokens > 0 && <span className="number faint">{formatTokens(tokens)}</span>}
            </li>
          ))}
        </ul>
      )}
    </ShowMore>
  );
}
