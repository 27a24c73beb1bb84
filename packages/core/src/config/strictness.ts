/** What "stricter" means for privacy, and so what a project may set and what stands in for a value that is unreadable. */

import { highest, type Level } from "../privacy/levels.ts";
import { type Assignment, checkValue } from "./assignment.ts";
import type { Settings } from "./schema.ts";
import { isWithin, type KeyPath, shapeAt, valueAt } from "./shape.ts";

type Privacy = Settings["privacy"];

interface Order<Value> {
  strictest: Value;
  stricter(a: Value, b: Value): Value;
}

/** A map is ordered entry by entry. `unlisted` is what holds for a name that has no entry. */
interface MapOrder<Value> extends Order<Value> {
  unlisted(privacy: Privacy): Value;
}

type OrderOf<Value> = [Value] extends [unknown[] | string | boolean] ? Order<Value> : MapOrder<Value[keyof Value]>;

const protection: Order<boolean> = { strictest: true, stricter: (a, b) => a || b };

const level: Order<Level> = { strictest: "local-only", stricter: (a, b) => highest([a, b]) };

/** Each item of such a list permits something. */
function permissions<Item>(): Order<Item[]> {
  return { strictest: [], stricter: (a, b) => a.filter((item) => b.includes(item)) };
}

const ORDERS: { [Key in keyof Privacy]-?: OrderOf<Privacy[Key]> } = {
  enabled: protection,
  redactSecrets: protection,
  defaultClassification: level,
  paths: { ...level, unlisted: () => "normal" },
  remoteDefaultAllowed: permissions(),
  remoteProviders: { ...permissions(), unlisted: (privacy) => privacy.remoteDefaultAllowed },
  localProviders: permissions(),
  localEndpoints: permissions(),
};

const PRIVACY = "privacy";

/** Besides privacy, a project may set the numbers in these sections, and whatever is in their maps. */
const BUDGETS: KeyPath[] = [["context"], ["modelAwareness", "overrides"]];

export type ProjectRight = "any" | "stricter" | "none";

export function projectRight(path: KeyPath): ProjectRight {
  if (path[0] === PRIVACY) return "stricter";
  const kind = shapeAt(path)?.kind;
  const isBudget = kind === "number" || kind === "map" || kind === "group";
  return isBudget && BUDGETS.some((section) => isWithin(path, section)) ? "any" : "none";
}

/** A privacy value, less whatever in it is looser than `base`. */
export function noLooserThan(base: Settings, { path, value }: Assignment): unknown {
  const order = orderAt(path);
  if (!order) return value;
  if (shapeAt(path)?.kind === "map") return value;
  return order.stricter(value, valueAt(base, path) ?? order.unlisted?.(base.privacy));
}

/** Values that are at least as strict as whatever was meant by a value at `path` that cannot be used. */
export function strictestFor(path: KeyPath, written?: unknown): Assignment[] {
  if (path.length > 0 && path[0] !== PRIVACY) return [];
  const order = orderAt(path);
  if (!order) {
    return Object.entries(ORDERS).map(([name, each]) => ({
      path: [PRIVACY, name],
      value: "unlisted" in each ? {} : each.strictest,
    }));
  }
  // Any file or provider may have been named, so nothing may leave.
  if (order.unlisted && (path.length === 2 || !shapeAt(path))) return strictestFor([PRIVACY, "defaultClassification"]);
  if (!Array.isArray(order.strictest) || !Array.isArray(written)) return [{ path, value: order.strictest }];
  return [{ path, value: written.filter((item) => "value" in checkValue(path, [item])) }];
}

function orderAt([, name = ""]: KeyPath): (Order<unknown> & Partial<MapOrder<unknown>>) | undefined {
  return Object.hasOwn(ORDERS, name) ? ORDERS[name as keyof Privacy] : undefined;
}
