import { create } from "zustand";
import { href, parseRoute, type Route, type SessionRoute } from "./route.ts";

/** Browsers ignore a page that rewrites its address many times a second, as scrubbing would. */
const ADDRESS_DELAY_MS = 120;

const useRouteStore = create<{ route: Route }>(() => ({ route: parseRoute(location.hash) }));
let pendingWrite: number | undefined;

export function useRoute(): Route {
  return useRouteStore((state) => state.route);
}

/** The key of the open session. Unlike `useRoute`, it does not render again on each step of a scrub. */
export function useOpenSessionKey(): string | null {
  return useRouteStore(({ route }) => (route.screen === "session" ? route.key : null));
}

let lastSessionKey: string | undefined;
useRouteStore.subscribe((_, { route: left }) => {
  if (left.screen === "session") lastSessionKey = left.key;
});

/** For a screen that is about no one session: the one that was open before it. */
export function lastOpenedSession(): string | undefined {
  return lastSessionKey;
}

export function useScreen(): Route["screen"] {
  return useRouteStore(({ route }) => route.screen);
}

/** Goes to a route. With `replace` it adds no step to the history: use that for scrubbing, typing and selection. */
export function navigate(route: Route, { replace = false } = {}): void {
  if (replace) {
    pendingWrite ??= window.setTimeout(flushAddress, ADDRESS_DELAY_MS);
  } else {
    flushAddress();
    if (href(route) !== location.hash) history.pushState(null, "", href(route));
  }
  useRouteStore.setState({ route });
}

/** Changes what is chosen within the open session, without a step in the history. */
export function choose(change: Partial<Omit<SessionRoute, "screen" | "key">>): void {
  const { route } = useRouteStore.getState();
  if (route.screen === "session") navigate({ ...route, ...change }, { replace: true });
}

/** Follows links, back and forward. */
export function followAddress(): void {
  // A click may follow a link, and Back must then return to the very place that was left.
  window.addEventListener("click", flushAddress, { capture: true });
  window.addEventListener("popstate", () => {
    cancelWrite();
    useRouteStore.setState({ route: parseRoute(location.hash) });
  });
}

function flushAddress(): void {
  if (pendingWrite === undefined) return;
  cancelWrite();
  history.replaceState(null, "", href(useRouteStore.getState().route));
}

function cancelWrite(): void {
  window.clearTimeout(pendingWrite);
  pendingWrite = undefined;
}
