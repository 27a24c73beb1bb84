import "./transcript.css";
import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "../api/use-api.ts";
import { EmptyState, Loaded } from "../components/states.tsx";
import type { TabProps } from "../session/tabs.ts";
import { TranscriptFeed } from "./transcript-feed.tsx";

export function TranscriptTab({ session, route }: TabProps): ReactNode {
  return (
    <Loaded query={useApi("transcript", { key: route.key, leafId: route.leaf })} loading="Reading the transcript…">
      {({ rows }) =>
        rows.length > 0 ? (
          <TranscriptFeed key={route.leaf} rows={rows} route={route} cwd={session.cwd} />
        ) : (
          <EmptyState icon={MessagesSquare} title="Nothing has been said yet">
            Messages appear here as Pi writes them.
          </EmptyState>
        )
      }
    </Loaded>
  );
}
