import "./context-tab.css";
import type { ContextItem, ContextView } from "@plimsoll/inspector/api/session-views";
import { X } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo } from "react";
import { Button } from "../components/button.tsx";
import { SegmentedControl } from "../components/segmented-control.tsx";
import { Select } from "../components/select.tsx";
import { EmptyState, Loaded, LoadingState, Warnings } from "../components/states.tsx";
import { formatCount } from "../format/numbers.ts";
import type { SessionRoute } from "../routing/route.ts";
import { choose } from "../routing/router.ts";
import { NoCalls } from "../session/no-calls.tsx";
import type { TabProps } from "../session/tabs.ts";
import { KIND_LABELS } from "../theme/kinds.ts";
import { BudgetBar } from "./budget-bar.tsx";
import { CallChange } from "./call-change.tsx";
import { ItemDetail } from "./item-detail.tsx";
import { ItemList } from "./item-list.tsx";
import { type Listing, listItems, listingOf } from "./item-listing.ts";
import { Treemap } from "./treemap.tsx";

const SORTS = [
  { value: "size", label: "Largest first" },
  { value: "order", label: "In order" },
] as const;

export function ContextTab({ session, route, call, context }: TabProps): ReactNode {
  const peak = useMemo(() => session.calls.reduce((most, { tokens }) => Math.max(most, tokens), 0), [session]);
  if (!call) return <NoCalls />;
  return <Loaded query={context}>{(latest) => <CallContext latest={latest} peak={peak} route={route} />}</Loaded>;
}

function CallContext({ latest, peak, route }: { latest: ContextView; peak: number; route: SessionRoute }): ReactNode {
  // The timeline's cursor comes first; this catches up between its frames.
  const context = useDeferredValue(latest);
  const listing = listingOf(route);
  const { show, sort, kind, only } = listing;
  const items = useMemo(() => listItems(context, { show, sort, kind, only }), [context, show, sort, kind, only]);
  const addedKeys = useMemo(() => new Set(context.change?.addedKeys), [context]);
  const chosen = useMemo(() => findItem(context, route.item), [context, route.item]);
  const awaitsLeftOut = (show === "leftOut" || only) && context.leftOut.length < context.leftOutCount;
  return (
    <div className="fill context-tab" data-call={context.call.number}>
      <BudgetBar context={context} peak={peak} chosenKind={kind} />
      <div className="panes context-panes">
        <Treemap items={items} kind={kind} chosenKey={route.item} />
        <section className="pane" aria-label="Items of the call">
          <ListControls context={context} listing={listing} />
          {items.length > 0 ? (
            <ItemList
              key={`${show} ${sort} ${kind}`}
              items={items}
              kind={kind}
              chosenKey={route.item}
              addedKeys={addedKeys}
            />
          ) : awaitsLeftOut ? (
            <LoadingState />
          ) : (
            <EmptyState
              title={kind || only || show === "sent" ? "No such items in this call" : "Nothing was left out"}
            />
          )}
        </section>
        <div className="pane">
          {chosen ? (
            <ItemDetail key={chosen.key} item={chosen} call={context.call.number} trial={context.trial} route={route} />
          ) : (
            <CallChange context={context} addedKeys={addedKeys} />
          )}
          {/* Notices come and go during a scrub. Here they move nothing. */}
          <Warnings texts={context.notices} />
        </div>
      </div>
    </div>
  );
}

function findItem({ items, leftOut, change }: ContextView, key: string | undefined): ContextItem | undefined {
  return key ? [...items, ...leftOut, ...(change?.removed ?? [])].find((item) => item.key === key) : undefined;
}

function ListControls({ context, listing }: { context: ContextView; listing: Listing }): ReactNode {
  const filter = listing.only ? "One finding’s items" : listing.kind && `${KIND_LABELS[listing.kind]} only`;
  const sets = [
    { value: "sent", label: `Sent ${formatCount(context.items.length)}` },
    { value: "leftOut", label: `Left out ${formatCount(context.leftOutCount)}` },
  ];
  return (
    <>
      <div className="spread pane-bar">
        <SegmentedControl
          label="Items to list"
          value={listing.only ? "" : listing.show}
          options={sets}
          onChange={(show) => choose({ show, only: undefined })}
        />
        <Select label="Order" value={listing.sort} options={SORTS} onChange={(sort) => choose({ sort })} />
      </div>
      {filter && (
        <div className="spread list-filter">
          {filter}
          <Button
            variant="icon"
            aria-label="Clear the filter"
            onClick={() => choose({ kind: undefined, only: undefined })}
          >
            <X />
          </Button>
        </div>
      )}
    </>
  );
}
