import "./theme/tokens.css";
import "./theme/base.css";
import "./theme/layout.css";
import "./components/controls.css";
import "./components/panes.css";
import "./components/table.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/client.ts";
import { followLibrary } from "./api/live-refresh.ts";
import { AppFrame } from "./frame/app-frame.tsx";
import { followAddress } from "./routing/router.ts";

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no #root element.");

followAddress();
await followLibrary();
createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <AppFrame />
    </QueryClientProvider>
  </StrictMode>,
);
