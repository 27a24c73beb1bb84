import * as fc from "fast-check";

/** Set PLIMSOLL_SEED to explore. The default keeps CI the same each time. */
const seed = Number(process.env.PLIMSOLL_SEED ?? 1);

export const sampled = <Value>(arbitrary: fc.Arbitrary<Value>, numRuns: number) =>
  fc.sample(arbitrary, { seed, numRuns, unbiased: true });

/** Cuts bytes short, overwrites, drops and repeats runs of them. */
export const damaged = (bytes: Buffer) =>
  fc
    .array(
      fc.tuple(
        fc.noBias(fc.nat(bytes.length)),
        fc.oneof(fc.nat(3), fc.nat(400)),
        fc.oneof(fc.uint8Array({ maxLength: 4 }), fc.constantFrom(...'\n"{}[]\\-9e'.split("")), fc.constant(null)),
      ),
      { minLength: 1, maxLength: 6 },
    )
    .map((edits) =>
      edits.reduce((now, [at, length, put]) => {
        const middle = put === null ? bytes.subarray(Math.max(0, at - length), at + length) : Buffer.from(put);
        return Buffer.concat([now.subarray(0, at), middle, now.subarray(at + length)]);
      }, bytes),
    );

const ODD_VALUES = [null, undefined, true, -1, 0, 0.5, 1e300, "", "e2", "__proto__", "constructor", [], [null], {}];

function placesIn(value: unknown, path: string[] = []): string[][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[...path, key], ...placesIn(inner, [...path, key])]);
}

/** Still JSON, with a few fields of the wrong kind. */
export const mistyped = <Row>(rows: Row[], most: number) =>
  fc
    .array(
      fc.tuple(
        fc.noBias(fc.constantFrom(...placesIn(rows).filter((path) => path.length > 1))),
        fc.constantFrom(...ODD_VALUES, { toString: 1, valueOf: 1 }),
      ),
      { minLength: 1, maxLength: most, size: "max" },
    )
    .map((edits) => {
      const copy: Row[] = JSON.parse(JSON.stringify(rows));
      for (const [path, value] of edits) {
        const owner = path.slice(0, -1).reduce((outer, key) => outer?.[key], copy);
        if (typeof owner === "object" && owner !== null) owner[path.at(-1)] = structuredClone(value);
      }
      return copy;
    });

const PIECES = [
  ..." \n\t\r'\"`\\(){}[]<>|&;:=#*-/.$~漢\ud83d\0".split(""),
  ..."cat |sed -n |grep -n |cd |rm |<<E\n|\nE\n|a.ts|a.ts:3:|12\t|1,9p|../|## Goal\n|- |```\n|AND |NEAR(|\x1b[31m".split(
    "|",
  ),
  ..."[ds4:local-only]|[/ds4:local-only]|password=|x9Kd82mfA7|https://a:|@|-----BEGIN PRIVATE KEY-----\n".split("|"),
];

/** The syntax of scripts, outputs, markers, secrets, summaries and queries, jumbled. */
export const jumble = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: "max" }).map((all) => all.join(""));
