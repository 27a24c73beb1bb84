import type { Side } from "@plimsoll/inspector/api/quality-views";
import type { ReactNode } from "react";
import { EmptyState, Notice } from "../components/states.tsx";
import { countOf } from "../format/numbers.ts";
import { trialOf } from "../replay/trial.ts";
import { choose } from "../routing/router.ts";
import type { TabProps } from "../session/tabs.ts";
import { Curve } from "./curve.tsx";
import { ExportReport } from "./export-report.tsx";
import { AllMeasures, SideCards } from "./measures.tsx";
import { Misses } from "./misses.tsx";
import { Scoring, useScoring } from "./scoring.tsx";

/** Of the whole session, whichever branch is shown. */
export function QualityTab({ route }: TabProps): ReactNode {
  const { leafId: _, ...trial } = trialOf(route) ?? {};
  const [recorded, replayed]: [Side, Side] = [{ kind: "recorded" }, { kind: "replay", ...trial }];
  const job = useScoring("quality", { keys: [route.key], sides: [recorded, replayed] });
  return (
    <Scoring job={job}>
      {({ input, output: view }) => {
        const [session] = view.sessions;
        if (!session) return <EmptyState title="This could not be scored">{view.failures[0]?.message}</EmptyState>;
        return (
          <>
            <div className="spread tab-answer">
              <p>
                {view.headline}{" "}
                <span className="quality-caveat faint">It measures what was shown, not task success.</span>
              </p>
              <ExportReport request={input} />
            </div>
            <div className="quality quality-tab">
              {session.unscoredCalls > 0 && (
                <Notice tone="warning">It leaves out {countOf(session.unscoredCalls, "call")} on old branches.</Notice>
              )}
              <SideCards view={view} />
              <Misses route={route} side={route.side === "recorded" ? recorded : replayed} />
              <Curve
                keys={input.keys}
                calls={view.totals[0]?.calls ?? 0}
                point={route.point}
                onPoint={(point) => choose({ point })}
              />
              <AllMeasures view={view} />
            </div>
          </>
        );
      }}
    </Scoring>
  );
}
