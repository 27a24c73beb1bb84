import { negotiateCapabilities } from "@plimsoll/core/adapter/capabilities";
import { facts, type Lines, type Subcommand } from "./subcommand.ts";

export const adapter: Subcommand = {
  summary: "The runtime's contract, and what it supports",
  whileDisabled: true,
  run({ session }): Lines {
    const { runtimeId, contract } = session.adapter;
    const capabilities = negotiateCapabilities(session.adapter);
    const count = capabilities.filter(({ supported }) => supported).length;
    return [
      `The ${runtimeId} adapter speaks ${contract}, and supports ${count} of ${capabilities.length} capabilities.`,
      "",
      ...facts(
        capabilities.map((each) => [
          each.id,
          each.supported ? `supported (${each.version})` : `unsupported: ${each.reason}`,
        ]),
      ),
      "",
      "The settings decide whether a supported capability is used. `plimsoll doctor --conformance` checks the adapter.",
    ];
  },
};
