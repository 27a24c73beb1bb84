import { join } from "node:path";
import { RECALL_TOOL } from "@plimsoll/core/recall/tools";
import { EXTENSION, isFolded, startManagedPi } from "../../test/support/played-work.ts";
import { measureStep, type Step, type Usage } from "./steps.ts";

/** Resumes a session in real Pi. The figures are of the whole process, so Pi's own work is in them. */
export async function stepsInPi(session: string): Promise<Step[]> {
  await using pi = await startManagedPi({
    session,
    extensions: [EXTENSION, join(import.meta.dirname, "usage-command.ts")],
  });
  const usage = async (): Promise<Usage> => JSON.parse((await pi.command("/bench-usage")).split("\n").at(-1) ?? "");
  const turn = (work: string, ...replies: Parameters<typeof pi.provider.script>): Promise<Step> => {
    pi.provider.script(...replies, "Done.");
    return measureStep(work, () => pi.prompt("Go on with the test."), usage);
  };
  const steps = [
    { work: "resume", ...(await usage()) },
    await turn("first call"),
    await turn("next call"),
    await turn("recall", { calls: [{ name: RECALL_TOOL.name, arguments: { query: "test" } }] }),
  ];
  await pi.setModel("messages/32k");
  steps.push(await turn("fold for a smaller model"));
  if (pi.errors.length > 0 || !isFolded(pi.provider.lastRequest())) throw new Error(`Pi did not fold. ${pi.errors}`);
  return steps;
}
