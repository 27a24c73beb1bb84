import { PRIVACY_LEVELS, type Settings } from "../config/schema.ts";
import type { Level } from "./levels.ts";

/** Where a call goes. */
export interface Destination {
  provider: string;
  /** The model's id, without its provider. */
  model?: string;
  /** The base URL. A destination without one is remote. */
  endpoint?: string;
  /** A router picks another model for each call. */
  router?: boolean;
}

/** All that decides how a history is filtered. It holds no word of a session. */
export interface Policy {
  allowed: readonly Level[];
  redactSecrets: boolean;
  defaultClassification: Level;
  paths: Readonly<Record<string, Level>>;
}

export interface Clearance {
  locality: "local" | "remote";
  /** Why, as a clause: "it is not listed in privacy.localProviders". */
  reason: string;
  policy: Policy;
}

export function clearanceFor(destination: Destination, settings: Pick<Settings, "enabled" | "privacy">): Clearance {
  const { privacy } = settings;
  const { defaultClassification, paths, remoteProviders } = privacy;
  const place = localityOf(destination, privacy);
  if (place.locality === "local" || !settings.enabled || !privacy.enabled) {
    return { ...place, policy: { allowed: PRIVACY_LEVELS, redactSecrets: false, defaultClassification, paths } };
  }
  const listOf = (name: string): Level[] =>
    (Object.hasOwn(remoteProviders, name) && remoteProviders[name]) || privacy.remoteDefaultAllowed;
  // A router may pick any provider, so it gets only what all of them may.
  const lists = destination.router
    ? [privacy.remoteDefaultAllowed, ...Object.values(remoteProviders)]
    : [listOf(destination.provider)];
  const allowed = PRIVACY_LEVELS.filter((level) => lists.every((list: Level[]) => list.includes(level)));
  return { ...place, policy: { allowed, redactSecrets: privacy.redactSecrets, defaultClassification, paths } };
}

/** Whether a policy lets everything through as it is. */
export function isOpen({ allowed, redactSecrets }: Policy): boolean {
  return !redactSecrets && allowed.length === PRIVACY_LEVELS.length;
}

/** Whether what was filtered under `used` may go where `needed` holds. */
export function satisfies(used: Policy, needed: Policy): boolean {
  if (isOpen(needed)) return true;
  const hidesAsMuch = used.allowed.every((level) => needed.allowed.includes(level));
  return hidesAsMuch && (used.redactSecrets || !needed.redactSecrets) && rulesKey(used) === rulesKey(needed);
}

/** What both of two policies with the same rules let out. */
export function intersection(a: Policy, b: Policy): Policy {
  const allowed = a.allowed.filter((level) => b.allowed.includes(level));
  return { ...a, allowed, redactSecrets: a.redactSecrets || b.redactSecrets };
}

/** Why nothing at all may be sent under a policy, if that is so. */
export function whyClosed({ allowed, defaultClassification: level }: Policy): string | undefined {
  return allowed.includes(level) ? undefined : `all text is ${level}, which this provider may not receive`;
}

/** The same for policies that give all text the same levels. */
export function rulesKey({ defaultClassification, paths }: Policy): string {
  return JSON.stringify([defaultClassification, paths]);
}

/** Ollama relays models with these tags to its own cloud. */
const CLOUD_MODEL = /[:-]cloud$/i;
const THIS_MACHINE = /^(?:localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

function localityOf(
  { provider, model = "", endpoint = "", router }: Destination,
  { localProviders, localEndpoints }: Settings["privacy"],
): Omit<Clearance, "policy"> {
  const remote = (reason: string): Omit<Clearance, "policy"> => ({ locality: "remote", reason });
  if (router) return remote("it is a router, which may pick any provider");
  if (!localProviders.includes(provider)) return remote("it is not listed in privacy.localProviders");
  if (CLOUD_MODEL.test(model)) return remote("it is a cloud model behind a local server");
  const url = URL.parse(endpoint);
  if (!url?.host) return remote("its endpoint is not known");
  if (THIS_MACHINE.test(url.hostname)) {
    return { locality: "local", reason: "it is listed as local, and its endpoint is on this machine" };
  }
  return localEndpoints.some((own) => isUnder(url, new URL(own)))
    ? { locality: "local", reason: "it is listed as local, and you declared its endpoint your own" }
    : remote(`its endpoint, ${url.host}, is neither on this machine nor in privacy.localEndpoints`);
}

function isUnder(url: URL, base: URL): boolean {
  return url.origin === base.origin && `${url.pathname}/`.startsWith(base.pathname.replace(/\/?$/, "/"));
}
