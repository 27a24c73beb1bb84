import type { ProblemView } from "@plimsoll/inspector/api/library-views";
import type { BranchView, SessionView } from "@plimsoll/inspector/api/session-views";
import { TriangleAlert } from "lucide-react";
import { Popover } from "radix-ui";
import type { ReactNode } from "react";
import { Badge } from "../components/badge.tsx";
import { CopyButton } from "../components/copy-button.tsx";
import { SegmentedControl } from "../components/segmented-control.tsx";
import { Select } from "../components/select.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { modelName, projectName } from "../format/names.ts";
import { countOf, formatCount, formatMoney } from "../format/numbers.ts";
import { href, type SessionRoute } from "../routing/route.ts";
import { navigate } from "../routing/router.ts";

const MODELS_NAMED = 2;
const VIEWS = [
  { value: "", label: "Recorded" },
  { value: "plimsoll", label: "With Plimsoll" },
];

interface HeaderProps {
  session: SessionView;
  route: SessionRoute;
}

export function SessionDetails({ session, route }: HeaderProps): ReactNode {
  const models = Object.keys(session.models);
  const branched = session.branches.length > 1;
  return (
    <>
      <span title={`${session.cwd}\n${session.path}`}>{projectName(session.cwd)}</span>
      {models.length > 0 && (
        <span title={models.join("\n")}>
          {models.slice(0, MODELS_NAMED).map(modelName).join(", ")}
          {models.length > MODELS_NAMED && ` and ${models.length - MODELS_NAMED} more`}
        </span>
      )}
      <span className="number">
        {countOf(session.totalCalls, "call")}
        {branched && ` on ${session.branches.length} branches`}
      </span>
      <a
        className="link number"
        href={href({ ...route, tab: "cost", view: undefined })}
        title="The spend that the file records"
      >
        {formatMoney(session.totalCost)}
      </a>
      {session.synthetic && (
        <Badge tone="accent" title="Recorded with Pi against a mock provider. No model wrote this.">
          Sample
        </Badge>
      )}
      {session.problems.length > 0 && <Damage problems={session.problems} path={session.path} />}
    </>
  );
}

export function SessionActions({ session, route }: HeaderProps): ReactNode {
  const { branches } = session;
  function pickBranch(leafId: string): void {
    const isDefault = branches.some((branch) => branch.leafId === leafId && branch.active);
    const { key, tab, view, model, set, cache } = route;
    navigate({ screen: "session", key, tab, view, model, set, cache, leaf: isDefault ? undefined : leafId });
  }
  return (
    <>
      {branches.length > 1 && (
        <Select
          label="Branch"
          value={session.leafId ?? ""}
          options={branches.map(branchOption)}
          onChange={pickBranch}
        />
      )}
      {session.totalCalls > 0 && (
        <SegmentedControl
          label="Context to show"
          value={route.view === "plimsoll" ? route.view : ""}
          options={VIEWS}
          onChange={(view) => navigate({ ...route, view })}
        />
      )}
      <CopyButton
        label="Resume in Pi"
        text={session.resumeCommand}
        hint={
          <>
            Copies <code>{session.resumeCommand}</code>
          </>
        }
      />
    </>
  );
}

function branchOption(branch: BranchView, index: number): { value: string; label: string } {
  const name = `Branch ${index + 1}${branch.active ? " (current)" : ""}`;
  return {
    value: branch.leafId,
    label: [name, countOf(branch.calls, "call"), branch.label].filter(Boolean).join(" · "),
  };
}

function Damage({ problems, path }: { problems: ProblemView[]; path: string }): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger>
        <Badge tone="warning">
          <TriangleAlert />
          {countOf(problems.length, "problem")} in the file
        </Badge>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className="floating damage" aria-label="Problems in the file" align="start" sideOffset={6}>
          <code className="faint">{path}</code>
          <ShowMore rows={problems} first={8}>
            {(shown) => (
              <dl>
                {shown.map(({ line, kind, message }) => (
                  <div key={`${line} ${kind} ${message}`}>
                    <dt className="number">Line {formatCount(line)}</dt>
                    <dd>{message}</dd>
                  </div>
                ))}
              </dl>
            )}
          </ShowMore>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
