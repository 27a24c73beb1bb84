import "./app-frame.css";
import { type ReactNode, useRef } from "react";
import { ErrorBoundary } from "../components/error-boundary.tsx";
import { MemoryScreen } from "../memory/memory-screen.tsx";
import { OverviewScreen } from "../overview/overview-screen.tsx";
import { QualityScreen } from "../quality/quality-screen.tsx";
import { useOpenSessionKey, useRoute, useScreen } from "../routing/router.ts";
import { SearchPalette } from "../search/search-palette.tsx";
import { SessionScreen } from "../session/session-screen.tsx";
import { SessionsScreen } from "../sessions/sessions-screen.tsx";
import { SettingsScreen } from "../settings/settings-screen.tsx";
import { DropTarget } from "./drop-target.tsx";
import { Sidebar } from "./sidebar.tsx";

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
          <CurrentScreen />
        </ErrorBoundary>
      </main>
      <SearchPalette />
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
    case "quality":
      return <QualityScreen route={route} />;
    case "memory":
      return <MemoryScreen route={route} />;
    case "settings":
      return <SettingsScreen route={route} />;
    case "session":
      return <SessionScreen route={route} />;
  }
}
