import "./states.css";
import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { ShowMore } from "./show-more.tsx";

const FIRST_WARNINGS = 3;

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  /** Why it is empty, and what to do next. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps): ReactNode {
  return (
    <div className="state">
      {Icon && <Icon />}
      <h2>{title}</h2>
      {children && <div className="state-text">{children}</div>}
      {action}
    </div>
  );
}

/** Appears only after a moment, so that a quick answer does not flash. */
export function LoadingState({ label = "Loading…" }: { label?: string }): ReactNode {
  return (
    <div className="state state-loading" role="status">
      {label}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: Error; onRetry(): void }): ReactNode {
  const retry = <Button onClick={onRetry}>Try again</Button>;
  return (
    <EmptyState icon={CircleAlert} title="This could not be shown" action={retry}>
      <p role="alert">{error.message}</p>
    </EmptyState>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  loading?: string;
  children(data: Data): ReactNode;
}

/** Shows a query's answer, or its loading or error state. */
export function Loaded<Data>({ query, loading, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <ErrorState error={query.error} onRetry={() => query.refetch()} />;
  return <LoadingState label={loading} />;
}

/** A caution that stays beside what it is about. */
export function Notice({ tone, children }: { tone: "warning" | "danger"; children: ReactNode }): ReactNode {
  return (
    <div className="notice" data-tone={tone} role={tone === "danger" ? "alert" : "note"}>
      <TriangleAlert />
      <div>{children}</div>
    </div>
  );
}

export function Warnings({ texts }: { texts: readonly string[] }): ReactNode {
  return (
    <ShowMore rows={[...new Set(texts)]} first={FIRST_WARNINGS}>
      {(shown) =>
        shown.map((text) => (
          <Notice key={text} tone="warning">
            {text}
          </Notice>
        ))
      }
    </ShowMore>
  );
}
