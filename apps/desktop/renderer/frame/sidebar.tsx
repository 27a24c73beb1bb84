import { Brain, ChartColumn, Gauge, List, type LucideIcon, Search, Settings } from "lucide-react";
import type { ReactNode } from "react";
import { useWindowEvent } from "../components/use-window-event.ts";
import { href, type Route } from "../routing/route.ts";
import { useScreen } from "../routing/router.ts";
import { SidebarSessions } from "../sessions/sidebar-sessions.tsx";
import { LibraryStatus } from "./library-status.tsx";
import { setSearchOpen } from "./search-state.ts";

export const PLACES: { route: Route; label: string; icon: LucideIcon }[] = [
  { route: { screen: "sessions" }, label: "Sessions", icon: List },
  { route: { screen: "overview" }, label: "Overview", icon: ChartColumn },
  { route: { screen: "quality" }, label: "Quality", icon: Gauge },
  { route: { screen: "memory" }, label: "Memory", icon: Brain },
  { route: { screen: "settings" }, label: "Settings", icon: Settings },
];

export function Sidebar(): ReactNode {
  const screen = useScreen();
  return (
    <aside className="sidebar" aria-label="Library">
      <div className="sidebar-brand">
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <circle cx="12" cy="12" r="7" />
          <path d="M1.5 12h21" />
        </svg>
        Plimsoll
      </div>
      <SearchButton />
      <nav aria-label="Screens">
        {PLACES.map(({ route, label, icon: Icon }) => (
          <a
            key={label}
            className="choice sidebar-row"
            href={href(route)}
            aria-current={screen === route.screen ? "page" : undefined}
          >
            <Icon />
            {label}
          </a>
        ))}
      </nav>
      <div className="fill sidebar-body">
        <SidebarSessions />
      </div>
      <LibraryStatus />
    </aside>
  );
}

function SearchButton(): ReactNode {
  useWindowEvent("keydown", (event) => {
    if (event.key.toLowerCase() !== "k" || !(event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    setSearchOpen(true);
  });
  return (
    <button type="button" className="choice sidebar-row sidebar-search" onClick={() => setSearchOpen(true)}>
      <Search />
      Search
      <kbd>{navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K"}</kbd>
    </button>
  );
}
