/** Every place in the inspector, and its address. */

export interface SessionsRoute {
  screen: "sessions";
  /** The list's filters and order. */
  params?: Record<string, string | undefined>;
}

export interface SessionRoute {
  screen: "session";
  key: string;
  tab?: string;
  /** A call's number. The default is the branch's last. */
  call?: number;
  /** Any entry on the branch to show. */
  leaf?: string;
  /** The entry to show in the tab. */
  entry?: string;
  /** The chosen item of the call's context. */
  item?: string;
  /** Which of the call's items are listed, and in what order. `only` is entry ids, joined by commas. */
  show?: string;
  kind?: string;
  only?: string;
  sort?: string;
  /** `plimsoll` shows a replay, under `model`, the `KEY=VALUE`s in `set`, and with a `cache` that may `never` expire. */
  view?: string;
  model?: string;
  set?: string;
  cache?: string;
  /** The model that the chosen call is imagined to go to. */
  to?: string;
  /** The request to try retrieval with. */
  query?: string;
  /** In the Quality tab: whose misses are listed, of which kind, the open one, and the curve's chosen point. */
  side?: string;
  missed?: string;
  miss?: string;
  point?: string;
}

export interface QualityRoute {
  screen: "quality";
  params?: Partial<Record<"sessions" | "compare" | "base" | "set" | "by" | "in" | "sort" | "point", string>>;
}

export interface MemoryRoute {
  screen: "memory";
  /** The list's filters, and the chosen record. */
  params?: Partial<Record<"kind" | "show" | "q" | "record", string>>;
}

export interface SettingsRoute {
  screen: "settings";
  /** The key of any session of the project whose settings are shown. The default is the global ones. */
  project?: string;
}

export type Route = SessionsRoute | { screen: "overview" } | QualityRoute | MemoryRoute | SettingsRoute | SessionRoute;

/** In the order that an address gives them. */
const SESSION_PARAMS = [
  "tab",
  "call",
  "leaf",
  "entry",
  "item",
  "show",
  "kind",
  "only",
  "sort",
  "view",
  "model",
  "set",
  "cache",
  "to",
  "query",
  "side",
  "missed",
  "miss",
  "point",
] as const satisfies (keyof SessionRoute)[];

export function href(route: Route): string {
  switch (route.screen) {
    case "sessions":
      return `#/${queryString(route.params ?? {})}`;
    case "overview":
      return "#/overview";
    case "quality":
    case "memory":
      return `#/${route.screen}${queryString(route.params ?? {})}`;
    case "settings":
      return `#/settings${queryString({ project: route.project })}`;
    case "session": {
      const search = queryString(Object.fromEntries(SESSION_PARAMS.map((name) => [name, route[name]])));
      return `#/session/${encodeURIComponent(route.key)}${search}`;
    }
  }
}

/** An address that names nothing leads to the list of sessions. */
export function parseRoute(hash: string): Route {
  const [, screen, encodedKey, query] = /^#\/([^/?]*)\/?([^?]*)\??(.*)$/.exec(hash) ?? [];
  const params = Object.fromEntries(new URLSearchParams(query));
  if (screen === "overview") return { screen };
  if (screen === "quality" || screen === "memory") return { screen, params };
  if (screen === "settings") return { screen, project: params.project || undefined };
  if (screen !== "session" || !encodedKey) return { screen: "sessions", params };
  // Unlike decodeURIComponent, this does not throw on an address that was cut short.
  const key = new URLSearchParams(`key=${encodedKey}`).get("key") ?? encodedKey;
  const call = /^[1-9]\d*$/.test(params.call ?? "") ? Number(params.call) : undefined;
  return { ...Object.fromEntries(SESSION_PARAMS.map((name) => [name, params[name]])), screen, key, call };
}

function queryString(params: Record<string, string | number | undefined>): string {
  const present = Object.entries(params).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return present.length > 0 ? `?${new URLSearchParams(present)}` : "";
}
