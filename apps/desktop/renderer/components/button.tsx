import "./controls.css";
import type { ComponentProps, ReactNode } from "react";

interface ButtonProps extends Omit<ComponentProps<"button">, "className"> {
  /** `icon` is square and quiet, and needs an `aria-label`. */
  variant?: "default" | "primary" | "danger" | "quiet" | "icon";
}

export function Button({ variant = "default", ...props }: ButtonProps): ReactNode {
  return <button type="button" className="button" data-variant={variant} {...props} />;
}
