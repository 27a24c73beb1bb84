import { useEffectEvent, useLayoutEffect } from "react";

/** Listens from the moment that the component is drawn, so that no key pressed at the sight of it is lost. */
export function useWindowEvent<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  const onEvent = useEffectEvent(listener);
  useLayoutEffect(() => {
    const listening = new AbortController();
    window.addEventListener(type, (event) => onEvent(event), listening);
    return () => listening.abort();
  }, [type]);
}
