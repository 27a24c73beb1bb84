import "./app-frame.css";
import { lazy, type ReactNode, Suspense, useRef } from "react";
import { ErrorBoundary } from "../components/error-boundary.tsx";
import { LoadingState } from "../components/states.tsx";
import { useOpenSessionKey, useRoute, useScreen } from "../routing/router.ts";
import { SessionScreen } from "../session/session-screen.tsx";
import { SessionsScreen } from "../sessions/sessions-screen.tsx";
import { DropTarget } from "./drop-target.tsx";
import { Sidebar } from "./sidebar.tsx";

const OverviewScreen = lazy(async () => ({
  default: (await import("../overview/overview-screen.tsx")).OverviewScreen,
}));
const SearchPalette = lazy(async () => ({ default: (await import("../search/search-palette.tsx")).SearchPalette }));

export function AppFrame(): ReactNode {
  const main = useRef<HTMLElement>(null);
  const screen = useScreen();
  const sessionKey = useOpenSessionKey();
  return (
    <div className="app-frame">
      <button type="button" className="floating skip-sidebar" onClick={() => main.current?.focus()}>
        Skip the sidebar
      </button>
      <Sidebar />
      <main ref={main} tabIndex={-1}>
        <ErrorBoundary key={`${screen}/${sessionKey}`}>
          <Suspense fallback={<LoadingState />}>
            <CurrentScreen />
          </Suspense>
        </ErrorBoundary>
      </main>
      <Suspense>
        <SearchPalette />
      </Suspense>
      <DropTarget />
    </div>
  );
}

function CurrentScreen(): ReactNode {
  const route = useRoute();
  switch (route.screen) {
    case "sessions":
      return <SessionsScreen route={route} />;
    case "overview":
      return <OverviewScreen />;
    case "session":
      return <SessionScreen route={route} />;
  }
}
