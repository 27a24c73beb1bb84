import type { ComponentProps, ReactNode } from "react";

interface BadgeProps extends Omit<ComponentProps<"span">, "className"> {
  tone?: "neutral" | "accent" | "success" | "warning" | "danger";
}

export function Badge({ tone = "neutral", ...props }: BadgeProps): ReactNode {
  return <span className="badge" data-tone={tone} {...props} />;
}
