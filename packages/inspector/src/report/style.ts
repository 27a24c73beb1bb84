/** The HTML report's style sheet, in the inspector's colours. Paper is always light. */
export const STYLE = `
:root { color-scheme: light; --surface: #fff; --sunken: #f0f1f3; --border: #e5e6ea; --text: #191b20; --muted: #5a606c; --first: #7d8798; --second: #225fc4; --other: #b9bec8; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --surface: #16171b; --sunken: #24262d; --border: #2c2e36; --text: #e9eaee; --muted: #a3a9b5; --first: #8794ae; --second: #7fb0ff; --other: #545966; }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--surface); color: var(--text); font: 14px/1.5 -apple-system, BlinkMacSystemFont, Inter, "Segoe UI", system-ui, sans-serif; }
main { max-width: 960px; margin: auto; padding: 56px 32px; }
h1, h2, p, ul, figure { margin: 0; }
h1 { margin-top: 20px; font-size: 32px; font-weight: 650; letter-spacing: -0.025em; }
h2 { margin-bottom: 6px; font-size: 16px; font-weight: 600; break-after: avoid; }
section { margin-top: 40px; }
small, figcaption, footer, .muted { color: var(--muted); font-size: 12px; font-weight: 400; }
footer { margin-top: 40px; padding-top: 12px; border-top: 1px solid var(--border); }
ul { padding-left: 18px; color: var(--muted); }
.brand { display: flex; align-items: center; gap: 8px; font-weight: 600; }
.brand svg { width: 22px; fill: none; stroke: var(--second); stroke-width: 2; stroke-linecap: round; }
.answer { margin: 8px 0 6px; font-size: 19px; line-height: 1.4; }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(220px, 1fr)); gap: 12px; margin-top: 28px; }
.card { padding: 16px 20px; border: 1px solid var(--border); border-radius: 10px; overflow-wrap: anywhere; }
.card strong { display: block; font-size: 32px; font-weight: 600; letter-spacing: -0.025em; line-height: 1.3; }
.side-0 { --side: var(--first); }
.side-1 { --side: var(--second); }
.side-none { --side: var(--other); }
.key::before { display: inline-block; margin-right: 6px; border: 4px solid var(--side); border-radius: 2px; content: ""; }
figcaption .key { margin-left: 14px; }
.wide { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 7px 0 7px 20px; border-bottom: 1px solid var(--border); font-weight: 400; text-align: right; }
td { font-variant-numeric: tabular-nums; white-space: nowrap; }
tr > :first-child { padding-left: 0; text-align: left; overflow-wrap: anywhere; }
tbody th { min-width: 150px; }
th small { display: block; }
thead th { color: var(--muted); font-size: 12px; font-weight: 500; vertical-align: bottom; }
thead tr:not(:last-child) > * { padding-bottom: 0; border: 0; }
.groups { font-size: 13px; }
.groups tr > * + * { padding-left: 12px; }
.groups td.muted { white-space: normal; }
.groups thead tr:first-child th .key { display: block; border-bottom: 1px solid var(--border); text-align: left; }
.measures { table-layout: fixed; min-width: 600px; }
.measures tr > :first-child { width: 40%; }
.measures thead th, .measures td { text-align: left; }
.measure { display: grid; grid-template-columns: 1fr 64px; align-items: center; text-align: right; }
.measure small { grid-column: 1 / -1; font-size: 11px; line-height: 1.2; }
.costs .measure { grid-template-columns: 1fr 100px; }
.bar { width: 100%; height: 7px; fill: var(--side); }
.costs .bar { height: 14px; }
.bar .track { fill: var(--sunken); }
.weeks { display: block; width: 100%; margin: 8px 0; }
.weeks text { fill: var(--muted); font-size: 11px; }
.weeks .rule { stroke: var(--border); }
.weeks polyline { fill: none; stroke: var(--side); stroke-width: 2; }
.weeks .side-0 polyline { stroke-dasharray: 5 4; }
.weeks circle { fill: var(--side); stroke: var(--surface); stroke-width: 1.5; }
@page { margin: 16mm; }
@media print {
  body, .groups { font-size: 10.5px; }
  tbody th { min-width: 110px; }
  main { padding: 0; }
  section { margin-top: 24px; }
  th, td { padding: 4px 0 4px 12px; }
  small, thead th, td.muted, .measure small { font-size: 9px; }
  tr, figure, .cards, .measures { break-inside: avoid; }
  .wide { overflow: visible; }
}
`;
