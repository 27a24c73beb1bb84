import "./switches-tab.css";
import type { SwitchesView, SwitchRow } from "@plimsoll/inspector/switches/switch-views";
import { ArrowLeftRight } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "../api/use-api.ts";
import { Badge } from "../components/badge.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { EmptyState, Loaded } from "../components/states.tsx";
import { useSettled } from "../components/use-settled.ts";
import { modelName } from "../format/names.ts";
import { formatCount } from "../format/numbers.ts";
import { formatDateTime } from "../format/time.ts";
import { href, type SessionRoute } from "../routing/route.ts";
import { ModelQuestion } from "../session/model-question.tsx";
import type { TabProps } from "../session/tabs.ts";
import { Report } from "./report.tsx";

export function SwitchesTab({ route, call }: TabProps): ReactNode {
  const query = useApi("switches", { key: route.key, leafId: route.leaf });
  return <Loaded query={query}>{(view) => <Switches view={view} route={route} call={call?.number} />}</Loaded>;
}

interface SwitchesProps {
  view: SwitchesView;
  route: SessionRoute;
  call: number | undefined;
}

function Switches({ view: { headline, switches }, route, call }: SwitchesProps): ReactNode {
  const whatIf = call !== undefined && route.to ? { call, model: route.to } : undefined;
  const chosen = whatIf ? undefined : chosenSwitch(switches, route);
  return (
    <div className="fill">
      <div className="spread tab-answer">
        <p>{headline}</p>
        {call !== undefined && (
          <ModelQuestion
            label={`What if I switched at call ${formatCount(call)}?`}
            placeholder="Choose a model"
            route={route}
          />
        )}
      </div>
      <div className="split">
        {switches.length > 0 && (
          <nav className="switch-list" aria-label="Changes of model">
            <ShowMore rows={switches} first={Math.max(100, chosen ? switches.indexOf(chosen) + 1 : 0)}>
              {(shown) =>
                shown.map((row) => <Row key={row.entryId} row={row} route={route} isChosen={row === chosen} />)
              }
            </ShowMore>
          </nav>
        )}
        {whatIf && <WhatIf route={route} {...whatIf} />}
        {chosen && <Recorded route={route} entryId={chosen.entryId} />}
        {!whatIf && !chosen && (
          <EmptyState icon={ArrowLeftRight} title="No switches">
            {call !== undefined && "Pick a call on the timeline and a model above, to see what a switch would do."}
          </EmptyState>
        )}
      </div>
    </div>
  );
}

/** With none in the address, a failed switch is the likeliest reason to be here. */
function chosenSwitch(switches: SwitchRow[], { entry, call }: SessionRoute): SwitchRow | undefined {
  return (
    switches.find((row) => row.entryId === entry) ??
    switches.find((row) => row.call === call) ??
    switches.findLast(({ tone }) => tone === "danger") ??
    switches.findLast((row) => row.call !== null) ??
    switches.at(-1)
  );
}

function Row({ row, route, isChosen }: { row: SwitchRow; route: SessionRoute; isChosen: boolean }): ReactNode {
  const { entryId, from, to, call, afterCall } = row;
  const place = afterCall === null ? "Before any call" : `After call ${formatCount(afterCall)}`;
  return (
    <a
      className="choice"
      href={href({ ...route, entry: entryId, call: call ?? afterCall ?? undefined, to: undefined })}
      aria-current={isChosen}
      title={`${from} to ${to}, ${formatDateTime(row.time)}`}
    >
      <strong className="truncate">{modelName(to)}</strong>
      <span className="faint truncate">from {modelName(from) === modelName(to) ? from : modelName(from)}</span>
      <span className="spread switch-place">
        <span className="faint number">{call === null ? place : `Call ${formatCount(call)}`}</span>
        <Badge tone={row.tone}>{row.verdict}</Badge>
      </span>
    </a>
  );
}

function Recorded({ route, entryId }: { route: SessionRoute; entryId: string }): ReactNode {
  const query = useApi("switchReport", { key: route.key, leafId: route.leaf, entryId }, { keepPrevious: true });
  return <Report query={query} route={route} />;
}

function WhatIf({ route, call, model }: { route: SessionRoute; call: number; model: string }): ReactNode {
  const input = { key: route.key, call: useSettled(call), model };
  return <Report query={useApi("whatIfSwitched", input, { keepPrevious: true })} route={route} />;
}
