import type { ReactNode } from "react";
import { type SectionProps, SettingsSection } from "./settings-section.tsx";

export function PrivacyPanel({ settings, projectKey }: SectionProps): ReactNode {
  return (
    <SettingsSection title="Privacy" settings={settings} projectKey={projectKey}>
      <p className="muted">
        {projectKey
          ? "What may leave this machine. A project can only make the global rules stricter."
          : "What may leave this machine, and for which providers."}
      </p>
      {/* The place for a preview of these rules' effect on a session. Each save fetches every query again. */}
    </SettingsSection>
  );
}
