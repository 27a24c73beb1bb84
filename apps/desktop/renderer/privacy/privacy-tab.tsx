import "./privacy-tab.css";
import type { ReactNode } from "react";
import { useApi } from "../api/use-api.ts";
import { Loaded } from "../components/states.tsx";
import { useSettled } from "../components/use-settled.ts";
import { formatCount } from "../format/numbers.ts";
import type { SessionRoute } from "../routing/route.ts";
import { ModelQuestion } from "../session/model-question.tsx";
import { NoCalls } from "../session/no-calls.tsx";
import type { TabProps } from "../session/tabs.ts";
import { ReceivedCall } from "./received-call.tsx";
import { SentSecrets } from "./sent-secrets.tsx";

export function PrivacyTab({ route, call }: TabProps): ReactNode {
  if (!call) return <NoCalls />;
  return <Privacy route={route} call={call.number} model={route.to ?? call.model} />;
}

function Privacy({ route, ...chosen }: { route: SessionRoute; call: number; model: string }): ReactNode {
  const secrets = useApi("sentSecrets", { key: route.key });
  const input = { key: route.key, call: useSettled(chosen.call), model: useSettled(chosen.model) };
  const received = useApi("privacy", input, { keepPrevious: true });
  return (
    <Loaded query={secrets} loading="Looking for secrets…">
      {(view) => (
        <div className="fill">
          <div className="spread tab-answer">
            <p>{view.headline}</p>
            <ModelQuestion
              label={`Call ${formatCount(chosen.call)} as received by`}
              placeholder={chosen.model}
              route={route}
            />
          </div>
          <div className="split">
            {view.secrets.length > 0 && <SentSecrets secrets={view.secrets} route={route} />}
            <Loaded query={received}>{(privacy) => <ReceivedCall view={privacy} route={route} />}</Loaded>
          </div>
        </div>
      )}
    </Loaded>
  );
}
