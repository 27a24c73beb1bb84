import type { Trial } from "@plimsoll/inspector/api/replay-views";
import type { ContextItem, ItemPart } from "@plimsoll/inspector/api/session-views";
import { X } from "lucide-react";
import { memo, type ReactNode } from "react";
import { useApi } from "../api/use-api.ts";
import { Badge } from "../components/badge.tsx";
import { BasisLabel } from "../components/basis-label.tsx";
import { Button } from "../components/button.tsx";
import { Omitted } from "../components/omitted.tsx";
import { ScrollRegion } from "../components/scroll-region.tsx";
import { Loaded } from "../components/states.tsx";
import { countOf } from "../format/numbers.ts";
import type { SessionRoute } from "../routing/route.ts";
import { choose } from "../routing/router.ts";
import { EntryLink } from "../session/entry-link.tsx";
import { STATUS_LABELS } from "./item-line.tsx";
import { shortLabel } from "./short-label.ts";

interface ItemDetailProps {
  item: ContextItem;
  call: number;
  trial: Trial | undefined;
  route: SessionRoute;
}

/** An item's text as it was sent. Key it by item, so that one item's text never stands under another's name. */
export function ItemDetail({ item, call, trial, route }: ItemDetailProps): ReactNode {
  const query = useApi("item", { key: route.key, call, itemKey: item.key, trial }, { keepPrevious: true });
  return (
    <section className="fill" aria-label="Chosen item">
      <div className="spread pane-bar">
        <h2 className="truncate" title={item.label}>
          {shortLabel(item.label)}
        </h2>
        {item.entryId && (
          <EntryLink className="link" from={route} entryId={item.entryId}>
            Show in transcript
          </EntryLink>
        )}
        <Button variant="icon" aria-label="Close the item" onClick={() => choose({ item: undefined })}>
          <X />
        </Button>
      </div>
      <p className="item-facts">
        <Badge tone={item.status === "kept" ? "neutral" : "warning"}>{STATUS_LABELS[item.status]}</Badge>
        <span className="item-label">{item.reason}</span>
        <span className="number">
          {countOf(item.tokens, "token")} <BasisLabel basis="estimated" />
        </span>
      </p>
      <Loaded query={query}>{(parts) => <ItemText parts={parts} />}</Loaded>
    </section>
  );
}

const ItemText = memo(function ItemText({ parts }: { parts: ItemPart[] }): ReactNode {
  return (
    <ScrollRegion className="pane-content item-text" label="Text as sent">
      {parts.length === 0 && <p className="faint">The session file holds no text for this item.</p>}
      {parts.map((part, index) => (
        <Part key={index} part={part} />
      ))}
    </ScrollRegion>
  );
});

function Part({ part }: { part: ItemPart }): ReactNode {
  if (part.type === "image") return <img src={part.dataUrl} alt="Attached to the message" />;
  return (
    <div>
      {part.heading && <h3 className="section-title">{part.heading}</h3>}
      <pre>{part.text}</pre>
      <Omitted characters={part.omittedCharacters} />
    </div>
  );
}
