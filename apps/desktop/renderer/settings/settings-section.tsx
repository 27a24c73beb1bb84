import type { SettingView } from "@plimsoll/inspector/settings/settings-view";
import type { ReactNode } from "react";
import { SettingRow } from "./setting-row.tsx";

export interface SectionProps {
  title: string;
  settings: SettingView[];
  /** The key of a session of the project being edited. Undefined for the global file. */
  projectKey: string | undefined;
}

interface SettingsSectionProps extends SectionProps {
  /** Goes between the title and the settings. */
  children?: ReactNode;
}

export function SettingsSection({ title, settings, projectKey, children }: SettingsSectionProps): ReactNode {
  const id = headingId(title);
  return (
    <section className="settings-section" aria-labelledby={id}>
      <h2 id={id} tabIndex={-1}>
        {title}
      </h2>
      {children}
      <ul className="plain-list">
        {settings.map((setting) => (
          <SettingRow key={setting.key} setting={setting} projectKey={projectKey} />
        ))}
      </ul>
    </section>
  );
}

/** Buttons and not anchors, since the address's fragment is the route. */
export function SectionLinks({ titles }: { titles: string[] }): ReactNode {
  function goTo(title: string): void {
    const heading = document.getElementById(headingId(title));
    heading?.scrollIntoView();
    heading?.focus();
  }
  return (
    <nav className="settings-links" aria-label="Sections">
      {titles.map((title) => (
        <button key={title} type="button" className="link" onClick={() => goTo(title)}>
          {title}
        </button>
      ))}
    </nav>
  );
}

function headingId(title: string): string {
  return `settings-${title.replaceAll(" ", "-")}`;
}
