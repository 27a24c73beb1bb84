import "../replay/replay.css";
import type { SessionRow } from "@plimsoll/inspector/api/library-views";
import type { QualityFailure } from "@plimsoll/inspector/api/quality-views";
import { Gauge } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "../api/use-api.ts";
import { Button } from "../components/button.tsx";
import { Field } from "../components/field.tsx";
import { ScreenHeader } from "../components/screen-header.tsx";
import { SegmentedControl } from "../components/segmented-control.tsx";
import { Select } from "../components/select.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { EmptyState, Loaded, Notice } from "../components/states.tsx";
import { countOf, formatCount } from "../format/numbers.ts";
import type { QualityRoute } from "../routing/route.ts";
import { NoSessions } from "../sessions/no-sessions.tsx";
import { changeQuality, sidesOf } from "./address.ts";
import { Curve } from "./curve.tsx";
import { ExportReport } from "./export-report.tsx";
import { Groups } from "./groups.tsx";
import { AllMeasures, SideCards } from "./measures.tsx";
import { Scoring, useScoring } from "./scoring.tsx";

/** A few seconds' work. A larger library is scored only on request. */
const MOST_CALLS_UNASKED = 5000;
const LATEST = 20;

const COMPARISONS = [
  { value: "recorded", label: "Recorded and Plimsoll" },
  { value: "settings", label: "Two settings" },
] as const;

export function QualityScreen({ route }: { route: QualityRoute }): ReactNode {
  return (
    <Loaded query={useApi("sessions", {})} loading="Reading sessions…">
      {(sessions) => (sessions.length === 0 ? <NoSessions /> : <Quality route={route} sessions={sessions} />)}
    </Loaded>
  );
}

function Quality({ route, sessions }: { route: QualityRoute; sessions: SessionRow[] }): ReactNode {
  const reach = route.params?.sessions;
  const calls = sessions.reduce((sum, session) => sum + session.calls, 0);
  const isWanted = reach === "all" || reach === "latest" || calls <= MOST_CALLS_UNASKED;
  // Unasked, it names the sessions that were counted: the list may still be filling.
  const named = reach === "latest" ? sessions.slice(0, LATEST) : sessions;
  const keys = reach === "all" ? undefined : named.map(({ key }) => key).sort();
  const job = useScoring("quality", isWanted ? { keys, sides: sidesOf(route) } : undefined);
  const synthetic = named.filter((session) => session.synthetic).length;
  const samples = synthetic > 0 ? ` This includes ${countOf(synthetic, "synthetic sample")}.` : "";
  return (
    <>
      <ScreenHeader
        title="Quality"
        details="It measures what each call was shown, not whether the task succeeded."
        actions={job.answer && <ExportReport request={job.answer.input} />}
        answer={
          job.answer ? job.answer.output.headline + samples : "Did each call have the earlier text that its reply used?"
        }
      />
      <Controls route={route} sessions={isWanted ? sessions.length : 0} />
      {isWanted ? (
        <Scoring job={job}>
          {({ input, output: view }) => (
            <div className="quality">
              <Failures failures={view.failures} />
              <SideCards view={view} />
              <Groups view={view} route={route} />
              <Curve
                keys={input.keys}
                calls={view.totals[0]?.calls ?? 0}
                point={route.params?.point}
                onPoint={(point) => changeQuality(route, { point })}
              />
              <AllMeasures view={view} />
            </div>
          )}
        </Scoring>
      ) : (
        <Offer route={route} sessions={sessions.length} calls={calls} />
      )}
    </>
  );
}

function Offer({ route, sessions, calls }: { route: QualityRoute; sessions: number; calls: number }): ReactNode {
  const actions = (
    <div className="state-actions">
      <Button variant="primary" onClick={() => changeQuality(route, { sessions: "all" })}>
        Score all
      </Button>
      {sessions > LATEST && (
        <Button onClick={() => changeQuality(route, { sessions: "latest" })}>Score the latest {LATEST}</Button>
      )}
    </div>
  );
  return (
    <EmptyState icon={Gauge} title={`${countOf(calls, "call")} in ${countOf(sessions, "session")}`} action={actions}>
      Scoring replays each one on this computer, and calls no model. The first time can take minutes; after that, only
      sessions that changed are scored.
    </EmptyState>
  );
}

/** Nothing here is saved to the settings. */
function Controls({ route, sessions }: { route: QualityRoute; sessions: number }): ReactNode {
  const { compare, base = "", set = "", sessions: reach } = route.params ?? {};
  const isPair = compare === "settings";
  const field = (label: string, name: string, value: string): ReactNode => (
    <Field
      label={label}
      value={value}
      placeholder="As saved, or KEY=VALUE"
      onCommit={(text) => changeQuality(route, { [name]: text })}
    />
  );
  return (
    <section className="trial-controls quality-controls" aria-label="What to compare">
      <SegmentedControl
        label="Compare"
        value={isPair ? "settings" : "recorded"}
        options={COMPARISONS}
        onChange={(value) => changeQuality(route, { compare: value === "settings" ? value : undefined })}
      />
      {isPair && field("First settings", "base", base)}
      {field(isPair ? "Second settings" : "Plimsoll's settings", "set", set)}
      {sessions > LATEST && (
        <Select
          label="Sessions to score"
          value={reach === "latest" ? "latest" : "all"}
          options={[
            { value: "all", label: `All ${formatCount(sessions)} sessions` },
            { value: "latest", label: `The latest ${LATEST}` },
          ]}
          onChange={(value) => changeQuality(route, { sessions: value })}
        />
      )}
    </section>
  );
}

function Failures({ failures }: { failures: QualityFailure[] }): ReactNode {
  if (failures.length === 0) return null;
  return (
    <Notice tone="warning">
      <ShowMore rows={failures} first={3}>
        {(shown) =>
          shown.map(({ key, title, message }) => (
            <p key={key}>
              “{title}” is left out. {message}
            </p>
          ))
        }
      </ShowMore>
    </Notice>
  );
}
