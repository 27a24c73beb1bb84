import type { Side } from "@plimsoll/inspector/api/quality-views";
import { assignmentsOf } from "../replay/trial.ts";
import type { QualityRoute } from "../routing/route.ts";
import { navigate } from "../routing/router.ts";

export function qualityWith(route: QualityRoute, change: QualityRoute["params"]): QualityRoute {
  return { screen: "quality", params: { ...route.params, ...change } };
}

/** Changes what is chosen on the screen, without a step in the history. */
export function changeQuality(route: QualityRoute, change: QualityRoute["params"]): void {
  navigate(qualityWith(route, change), { replace: true });
}

export function sidesOf({ params = {} }: QualityRoute): Side[] {
  const replay = (text: string | undefined): Side => ({ kind: "replay", set: assignmentsOf(text) });
  return [params.compare === "settings" ? replay(params.base) : { kind: "recorded" }, replay(params.set)];
}
