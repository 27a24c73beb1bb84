import type { ContextItem, ContextView } from "@plimsoll/inspector/api/session-views";
import { memo, type ReactNode } from "react";
import { ShowMore } from "../components/show-more.tsx";
import { EmptyState } from "../components/states.tsx";
import { countOf, formatChange, formatCount } from "../format/numbers.ts";
import { choose } from "../routing/router.ts";
import { ItemLine } from "./item-line.tsx";

interface CallChangeProps {
  context: ContextView;
  addedKeys: ReadonlySet<string>;
}

/** What entered and left the context since the previous call. */
export const CallChange = memo(function CallChange({ context, addedKeys }: CallChangeProps): ReactNode {
  const { change, items } = context;
  const added = items.filter(({ key }) => addedKeys.has(key));
  return (
    <section className="fill" aria-label="Change from the previous call">
      <div className="spread pane-bar">
        <h2>{change ? `Since call ${formatCount(change.previousCall)}` : "The first call"}</h2>
        {change && <span className="number muted">{formatChange(change.tokens)} tokens</span>}
      </div>
      <div className="call-change">
        {change && <ChangedItems verb="added" items={added} />}
        {change && <ChangedItems verb="removed" items={change.removed} />}
        {!change || added.length + change.removed.length === 0 ? (
          <EmptyState title={change ? "The same items were sent again" : "Nothing came before it"}>
            Choose an item to read its text as it was sent.
          </EmptyState>
        ) : (
          <p className="faint">Choose an item to read its text as it was sent.</p>
        )}
      </div>
    </section>
  );
});

function ChangedItems({ verb, items }: { verb: string; items: ContextItem[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <div>
      <h3 className="section-title">
        {countOf(items.length, "item")} {verb}
      </h3>
      <ShowMore rows={items.toSorted((a, b) => b.tokens - a.tokens)} first={6}>
        {(shown) =>
          shown.map((item) => (
            <button
              key={item.key}
              type="button"
              className="choice item-line"
              onClick={() => choose({ item: item.key })}
            >
              <ItemLine item={item} />
            </button>
          ))
        }
      </ShowMore>
    </div>
  );
}
