import { join } from "node:path";
import type { ConformanceSubject } from "@plimsoll/core/adapter/conformance-subject";
import { ReferenceAdapter } from "../reference/reference-adapter.ts";

export const referenceSubject: ConformanceSubject = {
  runtimeId: "reference",
  open({ workingDirectory, agentDir, model, messages, transport, sanitiser }): ReferenceAdapter {
    const adapter = new ReferenceAdapter({
      file: join(workingDirectory, "session.jsonl"),
      workingDirectory,
      agentDir,
      model,
      complete: async (request) => ({ content: await transport(request) }),
      findSecrets(): never[] {
        sanitiser();
        return [];
      },
    });
    for (const message of messages) if (message.role !== "note") adapter.append(message);
    return adapter;
  },
};
