import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { Size } from "../components/use-size.ts";
import { LAYERS, type Scene } from "./layers.ts";

/** Paints when the scene, the theme or the screen changes. The cursor is not part of it, so a scrub paints nothing. */
export function TimelineCanvas({ scene, size }: { scene: Scene; size: Size }): ReactNode {
  const ref = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const canvas = ref.current;
    if (!canvas || size.width === 0) return;
    const listening = new AbortController();
    const repaint = (): void => paint(canvas, scene, size);
    for (const query of ["(prefers-color-scheme: dark)", `(resolution: ${devicePixelRatio}dppx)`]) {
      matchMedia(query).addEventListener("change", repaint, listening);
    }
    repaint();
    return () => listening.abort();
  }, [scene, size]);
  return <canvas ref={ref} />;
}

function paint(canvas: HTMLCanvasElement, scene: Scene, size: Size): void {
  canvas.width = Math.round(size.width * devicePixelRatio);
  canvas.height = Math.round(size.height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const style = getComputedStyle(canvas);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `${style.fontSize} ${style.fontFamily}`;
  pen.textBaseline = "middle";
  for (const layer of LAYERS) {
    pen.save();
    layer(pen, scene, (name) => style.getPropertyValue(name));
    pen.restore();
  }
}
