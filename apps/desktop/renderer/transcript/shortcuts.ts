import { useWindowEvent } from "../components/use-window-event.ts";

/** Letters work from anywhere that is not being typed in. Other keys have their own meaning outside the transcript. */
export function useShortcuts(actions: Record<string, () => void>): void {
  useWindowEvent("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.altKey) return;
    if (!(target instanceof Element) || target.closest("input, select, textarea, dialog")) return;
    if (!Object.hasOwn(actions, key) || (key.length > 1 && !target.closest(".transcript"))) return;
    event.preventDefault();
    actions[key]?.();
  });
}
