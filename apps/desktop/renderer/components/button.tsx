import type { ComponentProps, ReactNode } from "react";

interface ButtonProps extends Omit<ComponentProps<"button">, "className"> {
  /** `icon` is square and quiet, and needs an `aria-label`. */
  variant?: "default" | "primary" | "danger" | "quiet" | "icon";
}

/** With `aria-disabled` it does nothing but keeps the focus, which `disabled` would drop. */
export function Button({ variant = "default", onClick, ...props }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="button"
      data-variant={variant}
      onClick={props["aria-disabled"] ? undefined : onClick}
      {...props}
    />
  );
}
