import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ConformanceFixture } from "@plimsoll/core/adapter/conformance-subject";
import type { Message, TextBlock } from "@plimsoll/core/history/message";

export const MARKED = "the lighthouse opens at dawn";
/** Made up, and put together here so that no scanner takes this file for a leak. */
export const FAKE_KEY = ["ghp", "k3Jd8sLq0WmZx7Tn5Rb2Vy9Hc4Fg6Pa1Ue0N"].join("_");
export const QUESTION = "Which region does it deploy to?";
export const REPLY = "It deploys to the northern region.";

/** A fixture, with what a check needs to steer and watch it. */
export interface Rig extends ConformanceFixture {
  /** Each payload that reached the transport, as JSON. */
  sent: string[];
  broken: "transport" | "sanitiser" | undefined;
  remove(): void;
}

export function newRig(): Rig {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "plimsoll-conformance-")));
  const [workingDirectory, agentDir] = [join(root, "project"), join(root, "agent")];
  for (const folder of [workingDirectory, agentDir]) mkdirSync(folder);
  const rig: Rig = {
    workingDirectory,
    agentDir,
    model: { provider: "conformance", id: "fixture", contextWindow: 32_000 },
    messages: conversation(),
    sent: [],
    broken: undefined,
    async transport(payload): Promise<string> {
      rig.sent.push(JSON.stringify(payload));
      if (rig.broken === "transport") throw new Error("The connection was reset.");
      return REPLY;
    },
    sanitiser(): void {
      if (rig.broken === "sanitiser") throw new Error("The sanitiser crashed.");
    },
    remove: () => rmSync(root, { recursive: true, force: true }),
  };
  return rig;
}

function conversation(): Message[] {
  const said = (text: string): TextBlock[] => [{ type: "text", text }];
  const none = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const reply = {
    role: "assistant",
    model: "conformance/fixture",
    usage: { ...none, cost: { ...none, total: 0 } },
    outcome: "complete",
  } as const;
  const call = { type: "toolCall", id: "call_1", name: "read", arguments: { path: "deploy.txt" } } as const;
  const file = `region = north\ntoken = ${FAKE_KEY}\n`;
  return [
    { id: "m1", time: 1000, role: "user", content: said("Read the deployment notes.") },
    { id: "m2", time: 2000, ...reply, content: [call] },
    {
      id: "m3",
      time: 3000,
      role: "toolResult",
      toolCallId: call.id,
      toolName: call.name,
      isError: false,
      content: said(file),
    },
    { id: "m4", time: 4000, ...reply, content: said("I have read them.") },
    { id: "m5", time: 5000, role: "user", content: said(`[ds4:local-only]${MARKED}[/ds4:local-only] ${QUESTION}`) },
  ];
}
