import type { ReactNode } from "react";
import { PrivacyPreview } from "../privacy/privacy-preview.tsx";
import { type SectionProps, SettingsSection } from "./settings-section.tsx";

export function PrivacyPanel({ title, settings, projectKey }: SectionProps): ReactNode {
  return (
    <SettingsSection title={title} settings={settings} projectKey={projectKey}>
      <p className="muted">
        {projectKey
          ? "What may leave this machine. A project can only make the global rules stricter."
          : "What may leave this machine, and for which providers."}
      </p>
      <PrivacyPreview projectKey={projectKey} rules={JSON.stringify(settings)} />
    </SettingsSection>
  );
}
