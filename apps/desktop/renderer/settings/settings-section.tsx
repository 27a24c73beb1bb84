import type { SettingView } from "@plimsoll/inspector/settings/settings-view";
import { type ReactNode, useId } from "react";
import { SettingRow } from "./setting-row.tsx";

export interface SectionProps {
  settings: SettingView[];
  /** The key of a session of the project being edited. Undefined for the global file. */
  projectKey: string | undefined;
}

interface SettingsSectionProps extends SectionProps {
  title: string;
  /** Goes between the title and the settings. */
  children?: ReactNode;
}

export function SettingsSection({ title, settings, projectKey, children }: SettingsSectionProps): ReactNode {
  const id = useId();
  return (
    <section className="settings-section" aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {children}
      <ul className="plain-list">
        {settings.map((setting) => (
          <SettingRow key={setting.key} setting={setting} projectKey={projectKey} />
        ))}
      </ul>
    </section>
  );
}
