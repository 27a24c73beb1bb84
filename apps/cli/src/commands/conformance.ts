import { checkConformance } from "@plimsoll/adapter-kit/conformance/check-conformance";
import { referenceSubject } from "@plimsoll/adapter-kit/conformance/reference-subject";
import { table } from "@plimsoll/engine/text/printable";
import { piSubject } from "@plimsoll/pi/extension/conformance/pi-subject";
import { printResult } from "../terminal.ts";

const STAND_IN =
  "Pi was not started. The extension's own adapter, privacy gate and outgoing code ran under a stand-in for Pi's session store and loop.";

export async function conformance({ json }: { json?: boolean }): Promise<void> {
  const results = [...(await checkConformance(piSubject())), ...(await checkConformance(referenceSubject))];
  printResult({ conformance: results }, json, () => {
    const rows = table(results, [
      { heading: "ADAPTER", cell: ({ adapter }) => adapter },
      { heading: "CHECK", cell: ({ check }) => check },
      { heading: "RESULT", cell: ({ passed, detail }) => (passed ? "passed" : `failed: ${detail}`) },
    ]);
    return `${rows}\n\n${STAND_IN}`;
  });
  const failed = results.filter(({ passed }) => !passed);
  if (failed.length > 0)
    throw new Error(`Failed: ${failed.map(({ adapter, check }) => `${adapter} ${check}`).join(", ")}.`);
}
