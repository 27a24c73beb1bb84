import { Branch, handleOf } from "@plimsoll/core/history/branch";
import { splitKey } from "@plimsoll/core/models/model";
import type { FilteredHistory } from "@plimsoll/core/privacy/filtered-history";
import type { Cause } from "@plimsoll/core/privacy/levels";
import type { PrivacyNote } from "@plimsoll/core/privacy/provenance";
import { counted } from "@plimsoll/core/usage/figures";
import { modelKey } from "../../session/messages.ts";
import { PRIVACY_NOTE } from "../../session/privacy-notes.ts";
import { facts, type Invocation, type Lines, type Subcommand } from "./subcommand.ts";

const MOST_HANDLES = 12;

const CAUSES: Record<Cause, string> = {
  default: "by default",
  marker: "marked",
  path: "by a path rule",
  inherited: "written from restricted text",
  echo: "repeats restricted text",
};

export const privacy: Subcommand = {
  summary: "What is withheld from this model or another, and releasing replies",
  usage: "[PROVIDER/ID | release all | release #N…]",
  choices: ["release"],
  run(invocation): Lines | Promise<Lines> {
    const [first, ...rest] = invocation.words;
    return first === "release" ? release(invocation, rest) : report(invocation, first);
  },
};

async function report({ session, context }: Invocation, name: string | undefined): Promise<Lines> {
  const gate = session.privacy;
  if (!gate.isOn)
    return ["Privacy is off, so everything is sent. To turn it on: /context config set privacy.enabled true"];
  const model = name === undefined ? context.model : context.modelRegistry.find(...splitKey(name));
  if (!model) throw new Error(name ? `Pi knows no model ${name}. Name one as PROVIDER/ID.` : "No model is selected.");
  await gate.locate(model);
  const { locality, reason, policy } = gate.clearance(model);
  const opening = `${modelKey(model.provider, model.id)} is ${locality}: ${reason}.`;
  if (locality === "local") {
    const { policy: remote } = gate.clearance({ ...model, provider: "" });
    return [`${opening} It receives everything.`, "", ...findings(gate.view(remote), "a remote provider")];
  }
  const levels = policy.allowed.join(", ") || "no";
  const secrets = policy.redactSecrets ? "without secrets" : "secrets included";
  return [`${opening} It receives ${levels} text, ${secrets}.`, "", ...findings(gate.view(policy), "it")];
}

function findings(view: FilteredHistory, receiver: string): Lines {
  const branch = Branch.of(view.messages);
  const places = (items: { id: string }[]): string => {
    const handles = items
      .map(({ id }) => branch.positionOf(id))
      .map((at) => (at === undefined ? "prompt" : handleOf(at)));
    const shown = [...new Set(handles)];
    const more = shown.length > MOST_HANDLES ? ` and ${shown.length - MOST_HANDLES} more` : "";
    return shown.slice(0, MOST_HANDLES).join(" ") + more;
  };
  const rows = (groups: Map<string, { id: string }[]>): Lines =>
    facts([...groups].map(([label, items]) => [`  ${label}`, places(items)]));
  const withheld = Map.groupBy(view.withheld(), ({ level, cause }) => `${level}, ${CAUSES[cause]}`);
  const secrets = Map.groupBy(view.secrets(), ({ placeholder, rule }) => `${placeholder} ${rule}`);
  const inherits = view.withheld().some(({ cause }) => cause === "inherited");
  if (withheld.size + secrets.size === 0) return [`Nothing on this branch is withheld from ${receiver}.`];
  return [
    ...(withheld.size > 0 ? [`Withheld from ${receiver}:`, ...rows(withheld)] : []),
    ...(secrets.size > 0 ? [`${counted(secrets.size, "secret")} replaced for ${receiver}:`, ...rows(secrets)] : []),
    ...(inherits ? ["", "To let a reply or a summary out: /context privacy release #N, or release all"] : []),
  ];
}

function release({ session, pi }: Invocation, handles: string[]): Lines {
  if (handles.length === 0) throw new Error("Name what to release: /context privacy release #N…, or release all.");
  const view = session.privacy.view();
  const branch = Branch.of(view.messages);
  const inherits = (id: string): boolean => view.restrictionOf(id)?.cause === "inherited";
  const named = (handle: string): string => {
    const at = /^#?\d+$/.test(handle) ? Number(handle.replace("#", "")) - 1 : -1;
    // A result is released with the reply that called for it.
    const { id } = branch.exchangeAt(at)?.reply ?? branch.messages[at] ?? { id: "" };
    if (!inherits(id)) throw new Error(`${handle} is not a reply or a summary that inherited a level.`);
    return id;
  };
  const all = branch.messages.filter(({ role, id }) => role !== "toolResult" && inherits(id)).map(({ id }) => id);
  const ids = handles.join() === "all" ? all : [...new Set(handles.map(named))];
  if (ids.length === 0) return ["No reply on this branch has inherited a level."];
  pi.appendEntry<PrivacyNote>(PRIVACY_NOTE, { kind: "released", ids });
  return [
    `Released ${counted(ids.length, "message")}. Marked text, restricted files, their exact echoes and secrets stay hidden.`,
  ];
}
