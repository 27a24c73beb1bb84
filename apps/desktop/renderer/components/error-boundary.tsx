import { Component, type ReactNode } from "react";
import { ErrorState } from "./states.tsx";

interface BoundaryState {
  error: Error | null;
}

/** Keeps a fault in one part from blanking the window. Give it a `key` to reset it. */
export class ErrorBoundary extends Component<{ children: ReactNode }, BoundaryState> {
  override state: BoundaryState = { error: null };

  static getDerivedStateFromError(error: unknown): BoundaryState {
    return { error: error instanceof Error ? error : new Error(String(error)) };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <ErrorState error={error} onRetry={() => this.setState({ error: null })} /> : this.props.children;
  }
}
