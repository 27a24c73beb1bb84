import type { Figures } from "@plimsoll/core/quality/metrics";
import type { QualityGroup, QualityView, SideView } from "@plimsoll/inspector/api/quality-views";
import { X } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Button } from "../components/button.tsx";
import { SegmentedControl } from "../components/segmented-control.tsx";
import { Select } from "../components/select.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { projectNames } from "../format/names.ts";
import { countOf, formatCount } from "../format/numbers.ts";
import { href, type QualityRoute } from "../routing/route.ts";
import { scopeLabel } from "../sessions/session-scope.ts";
import { changeQuality, qualityWith } from "./address.ts";
import { formatCost } from "./figure-text.ts";
import { RateMeter } from "./measures.tsx";
import { SideKey } from "./side-key.tsx";

const FIRST_ROWS = 8;

const GROUPINGS = [
  { value: "session", label: "Session", usualOrder: "Newest first" },
  { value: "project", label: "Project", usualOrder: "Most calls" },
  { value: "model", label: "Model", usualOrder: "Most calls" },
  { value: "week", label: "Week", usualOrder: "Newest first" },
] as const;

const ORDERS = [
  { value: "misses", label: "Most misses" },
  { value: "cost", label: "Highest cost" },
] as const;

type Grouping = Exclude<(typeof GROUPINGS)[number]["value"], "session">;

interface Line {
  link: string;
  name: string;
  note: string;
  figures: Figures[];
}

function groupsBy(view: QualityView, by: Grouping): QualityGroup[] {
  return { project: view.byProject, model: view.byModel, week: view.byWeek.toReversed() }[by];
}

function namerOf(view: QualityView, by: Grouping): (name: string) => string {
  if (by === "week") return (name) => `Week of ${scopeLabel({ by: "day", name })}`;
  if (by === "model") return (name) => name;
  const names = projectNames(view.byProject.map(({ name }) => name));
  return (cwd) => names.get(cwd) ?? cwd;
}

/** The group that `in`, such as `week:2026-01-05`, narrows the sessions to. */
function chosenGroup(view: QualityView, text = ""): { label: string; keys: Set<string> } | undefined {
  const [, by, name] = /^(project|model|week):(.*)$/s.exec(text) ?? [];
  const group = by && groupsBy(view, by as Grouping).find((each) => each.name === name);
  return group ? { label: namerOf(view, by as Grouping)(group.name), keys: new Set(group.sessionKeys) } : undefined;
}

function sessionLines(view: QualityView, { params }: QualityRoute, only: Set<string> | undefined): Line[] {
  const trial = params?.set ? { view: "plimsoll", set: params.set } : {};
  const projectOf = namerOf(view, "project");
  return view.sessions
    .filter(({ key }) => only?.has(key) ?? true)
    .map(({ key, title, cwd, figures, copiedCalls, unscoredCalls }) => ({
      link: href({ screen: "session", key, tab: "quality", ...trial }),
      name: title,
      note: [
        projectOf(cwd),
        ...(copiedCalls > 0 ? [`${formatCount(copiedCalls)} copied`] : []),
        ...(unscoredCalls > 0 ? [`${formatCount(unscoredCalls)} not scored`] : []),
      ].join(" · "),
      figures,
    }));
}

function groupLines(view: QualityView, route: QualityRoute, by: Grouping): Line[] {
  const nameOf = namerOf(view, by);
  return groupsBy(view, by).map(({ name, sessionKeys, figures }) => ({
    link: href(qualityWith(route, { by: undefined, in: `${by}:${name}` })),
    name: nameOf(name),
    note: countOf(sessionKeys.length, "session"),
    figures,
  }));
}

/** By the last side's figures, which is the one on trial. */
function inOrder(lines: Line[], order: string): Line[] {
  if (order === "") return lines;
  const weigh = ({ figures }: Line): number => {
    const { cost, rates } = figures.at(-1) as Figures;
    return order === "cost" ? cost : rates.evidence.whole - rates.evidence.part;
  };
  return lines.toSorted((a, b) => weigh(b) - weigh(a));
}

/** The aggregates. A group leads to its sessions, and a session to its misses. */
export function Groups({ view, route }: { view: QualityView; route: QualityRoute }): ReactNode {
  const { value: by, label, usualOrder } = GROUPINGS.find(({ value }) => value === route.params?.by) ?? GROUPINGS[0];
  const order = ORDERS.find(({ value }) => value === route.params?.sort)?.value ?? "";
  const within = by === "session" ? chosenGroup(view, route.params?.in) : undefined;
  const lines = by === "session" ? sessionLines(view, route, within?.keys) : groupLines(view, route, by);
  const sides = view.sides.map(({ side }, index) => ({ index, isReplay: side.kind === "replay" }));
  return (
    <section className="quality-groups" aria-label="Aggregates">
      <div className="quality-heading">
        <SegmentedControl
          label="Group by"
          value={by}
          options={GROUPINGS}
          onChange={(value) => changeQuality(route, { by: value, in: undefined })}
        />
        {within && (
          <Button title="Show all sessions" onClick={() => changeQuality(route, { in: undefined })}>
            Whole sessions with calls in {within.label} <X />
          </Button>
        )}
        <Select
          label="Order"
          value={order}
          options={[{ value: "", label: usualOrder }, ...ORDERS]}
          onChange={(sort) => changeQuality(route, { sort })}
        />
      </div>
      <ShowMore key={by} rows={inOrder(lines, order)} first={FIRST_ROWS}>
        {(shown) => (
          <table className="table">
            <colgroup>
              <col />
              <col className="quality-narrow" />
              {sides.map(({ index, isReplay }) => (
                <Fragment key={index}>
                  <col className="quality-wide" />
                  <col className="quality-narrow" span={isReplay ? 2 : 1} />
                </Fragment>
              ))}
            </colgroup>
            <thead>
              <tr>
                <td colSpan={2} />
                {sides.map(({ index, isReplay }) => (
                  <th key={index} className="quality-side" colSpan={isReplay ? 3 : 2}>
                    <SideKey sides={view.sides} index={index} />
                  </th>
                ))}
              </tr>
              <tr>
                <th>{label}</th>
                <th className="number">Calls</th>
                {sides.map(({ index, isReplay }) => (
                  <Fragment key={index}>
                    <th className="quality-side">Evidence recall</th>
                    <th className="number">Input cost</th>
                    {isReplay && (
                      <th className="number" title="Its input cost, simulated at the same prices">
                        Pi alone
                      </th>
                    )}
                  </Fragment>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map((line) => (
                <GroupLine key={line.link} line={line} sides={view.sides} />
              ))}
            </tbody>
          </table>
        )}
      </ShowMore>
    </section>
  );
}

function GroupLine({ line: { link, name, note, figures }, sides }: { line: Line; sides: SideView[] }): ReactNode {
  return (
    <tr>
      <th scope="row">
        <a href={link} title={name}>
          <span className="truncate">{name}</span>
          <span className="faint truncate">{note}</span>
        </a>
      </th>
      <td className="number muted">{formatCount(figures[0]?.calls ?? 0)}</td>
      {[...figures.entries()].map(([side, each]) => (
        <Fragment key={side}>
          <td className="quality-side number">
            <RateMeter rate={each.rates.evidence} side={side} />
          </td>
          <td className={each.cost > 0 ? "number" : "number faint"}>{formatCost(each)}</td>
          {sides[side]?.side.kind === "replay" && (
            <td className="number faint">{formatCost({ ...each, cost: each.stockCost })}</td>
          )}
        </Fragment>
      ))}
    </tr>
  );
}
