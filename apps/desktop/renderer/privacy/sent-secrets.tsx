import type { Delivery, SecretView } from "@plimsoll/inspector/privacy/privacy-views";
import { useMutation } from "@tanstack/react-query";
import { Eye, EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { callApi } from "../api/client.ts";
import { Badge } from "../components/badge.tsx";
import { Button } from "../components/button.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { countOf, formatCount } from "../format/numbers.ts";
import { href, type SessionRoute } from "../routing/route.ts";

export function SentSecrets({ secrets, route }: { secrets: SecretView[]; route: SessionRoute }): ReactNode {
  return (
    <section className="sent-secrets" aria-label="Secrets in this session">
      <ShowMore rows={secrets} first={50}>
        {(shown) => (
          <ul className="plain-list">
            {shown.map((secret) => (
              <Secret key={secret.id} secret={secret} route={route} />
            ))}
          </ul>
        )}
      </ShowMore>
    </section>
  );
}

function Secret({ secret, route }: { secret: SecretView; route: SessionRoute }): ReactNode {
  const { id, kind, label, entryId, sentTo, keptFrom } = secret;
  // Not a query, so that the value is in no cache, and is gone once it is hidden.
  const reveal = useMutation({ mutationFn: () => callApi("revealSecret", { key: route.key, id }), gcTime: 0 });
  const value = reveal.data?.value;
  const line = (delivery: Delivery, wasSent: boolean): ReactNode => {
    const { provider, isLocal, firstCall, calls } = delivery;
    const tone = !wasSent ? "success" : isLocal ? "neutral" : "danger";
    const address = { screen: "session", key: route.key, tab: "privacy", item: entryId } as const;
    return (
      <p key={`${provider} ${wasSent}`} className="spread secret-delivery">
        <Badge tone={tone}>
          {wasSent ? "Sent to" : "Kept from"} {provider}
          {isLocal && " (local)"}
        </Badge>
        <a className="link number" href={href({ ...address, call: firstCall, leaf: delivery.firstEntryId })}>
          {calls > 1 ? `${countOf(calls, "call")}, from call` : "call"} {formatCount(firstCall)}
        </a>
      </p>
    );
  };
  return (
    <li>
      <h3>{kind}</h3>
      <p className="faint truncate" title={label}>
        in {label}
      </p>
      <p className="spread secret-value">
        <code>{value ?? "••••••••••••"}</code>
        <Button variant="quiet" onClick={() => (value === undefined ? reveal.mutate() : reveal.reset())}>
          {value === undefined ? <Eye /> : <EyeOff />}
          {value === undefined ? "Reveal" : "Hide"}
        </Button>
      </p>
      {reveal.error && <p role="alert">{reveal.error.message}</p>}
      {sentTo.map((delivery) => line(delivery, true))}
      {keptFrom.map((delivery) => line(delivery, false))}
      {sentTo.length + keptFrom.length === 0 && <Badge>Not sent</Badge>}
    </li>
  );
}
