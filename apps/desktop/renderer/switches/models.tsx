import type { ModelFacts, SwitchReport } from "@plimsoll/inspector/switches/switch-views";
import type { ReactNode } from "react";
import { BasisLabel } from "../components/basis-label.tsx";
import { countOf, formatCount, formatMoney, formatTokens } from "../format/numbers.ts";
import type { SessionRoute } from "../routing/route.ts";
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
    <table className="table switch-table" aria-label="The models">
      <thead>
        <tr>
          <th>Models</th>
          {sides.map(({ name, model }) => (
            <th key={name} className="truncate" title={model.key}>
              <strong>{name}</strong> {model.key}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        <tr>
          <th scope="row">Request</th>
          {sides.map(({ name, model, request }) => (
            <td key={name}>
              <RequestBar
                request={request}
                model={model}
                scale={Math.max(request.tokens, model.limits?.window ?? 0)}
                route={route}
              />
            </td>
          ))}
        </tr>
        {FACTS.map(([label, fact]) => (
          <tr key={label}>
            <th scope="row">{label}</th>
            {sides.map(({ name, model }) => (
              <td key={name}>{fact(model)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
