import type { ComponentProps, ReactNode } from "react";

/** A named part of a screen that scrolls by itself. */
export function ScrollRegion({ label, ...props }: ComponentProps<"section"> & { label: string }): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
  return <section aria-label={label} tabIndex={0} {...props} />;
}
