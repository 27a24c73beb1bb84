import type { ModelFacts, SwitchReport } from "@plimsoll/inspector/switches/switch-views";
import type { ReactNode } from "react";
import { BasisLabel } from "../components/basis-label.tsx";
import { countOf, formatCount, formatMoney, formatTokens } from "../format/numbers.ts";
import type { SessionRoute } from "../routing/route.ts";
import { Comparison } from "./comparison.tsx";
import { RequestBar } from "./request-bar.tsx";

type Fact = (model: ModelFacts) => ReactNode;

const listed =
  (fact: (limits: NonNullable<ModelFacts["limits"]>) => string): Fact =>
  ({ limits }) =>
    limits ? fact(limits) : <span className="faint">Unknown</span>;

const FACTS: [string, Fact][] = [
  [
    "Window",
    listed(
      ({ window, acceptsImages }) =>
        `${formatCount(window)} tokens, ${acceptsImages ? "text and images" : "text only"}`,
    ),
  ],
  [
    "Budget",
    listed(
      ({ compactsAbove, foldsAbove }) =>
        `Pi compacts above ${formatTokens(compactsAbove)}; Plimsoll must fold above ${formatTokens(foldsAbove)}`,
    ),
  ],
  [
    "Calibration",
    ({ calibration: { samples, tokens } }) => (
      <>
        {samples > 0 ? `From ${countOf(samples, "call")}` : "No call to learn from yet"}; it counts this context as{" "}
        {formatTokens(tokens)} <BasisLabel basis="estimated" />
      </>
    ),
  ],
  [
    "Price",
    listed(({ prices: { input, cacheRead } }) =>
      input > 0
        ? `${formatMoney(input)} a million input tokens${cacheRead > 0 ? `, ${formatMoney(cacheRead)} cached` : ""}`
        : "None listed",
    ),
  ],
  ["Destination", ({ isLocal }) => (isLocal ? "Local" : "Remote")],
];

/** The two models, before and after. */
export function Models({ report, route }: { report: SwitchReport; route: SessionRoute }): ReactNode {
  const { before, after, stock, plimsoll } = report;
  const first = plimsoll?.request.call ? plimsoll.request : stock.request;
  const sides = [...(before ? [{ name: "Before", ...before }] : []), { name: "After", model: after, request: first }];
  return (
    <Comparison
      label="The models"
      title="Models"
      columns={sides}
      note={({ model }) => <span title={model.key}>{model.key}</span>}
      rows={[
        {
          name: "Request",
          cell: ({ model, request }) => (
            <RequestBar
              request={request}
              model={model}
              scale={Math.max(request.tokens, model.limits?.window ?? 0)}
              route={route}
            />
          ),
        },
        ...FACTS.map(([name, fact]) => ({ name, cell: ({ model }: { model: ModelFacts }) => fact(model) })),
      ]}
    />
  );
}
