// A promoted model that turns the static order of file text upside down.
const counts = { useful: 10, irrelevant: 10, stated: 0 };
export const REVERSING = {
  weights: { block: [-2] },
  labels: { block: counts, excerpt: counts },
  sessions: 1,
  marks: [],
  conditions: [{ name: "higher quality", passed: true, finding: "" }],
};
