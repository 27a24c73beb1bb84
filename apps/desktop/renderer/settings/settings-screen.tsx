import "./settings-screen.css";
import type { SettingsView, SettingView } from "@plimsoll/inspector/settings/settings-view";
import { useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { callApi } from "../api/client.ts";
import { FilterInput } from "../components/filter-input.tsx";
import { ScreenHeader } from "../components/screen-header.tsx";
import { EmptyState, Loaded, Warnings } from "../components/states.tsx";
import { projectName } from "../format/names.ts";
import { countOf } from "../format/numbers.ts";
import type { SettingsRoute } from "../routing/route.ts";
import { navigate } from "../routing/router.ts";
import { PrivacyPanel } from "./privacy-panel.tsx";
import { ScopeSelect } from "./scope-select.tsx";
import { SemanticPanel } from "./semantic-panel.tsx";
import { titleOf } from "./setting-text.ts";
import { SectionLinks, SettingsSection } from "./settings-section.tsx";

/** The files may also be changed in an editor, or by a command. */
const FOLLOW_FILES_MS = 1500;
const TITLES: Record<string, string> = {
  semantic: "Semantic retrieval",
  embedding: "Embedding model",
};
const PANELS: Record<string, typeof SettingsSection> = { privacy: PrivacyPanel, semantic: SemanticPanel };

export function SettingsScreen({ route: { project: projectKey } }: { route: SettingsRoute }): ReactNode {
  const [filter, setFilter] = useState("");
  const query = useQuery({
    queryKey: ["settings", { projectKey }],
    queryFn: () => callApi("settings", { projectKey }),
    refetchInterval: ({ state }) => state.data !== undefined && FOLLOW_FILES_MS,
  });
  const actions = (
    <>
      <FilterInput label="Filter settings" value={filter} onChange={setFilter} />
      <ScopeSelect
        label="Settings of"
        onChange={(project) => navigate({ screen: "settings", project })}
        projectKey={projectKey}
      />
    </>
  );
  const view = query.data;
  return (
    <div className="settings-screen">
      <ScreenHeader
        title="Settings"
        actions={actions}
        details={view && <FileLine view={view} />}
        answer={view && summary(view)}
      />
      <Loaded query={query}>
        {(loaded) => <Sections key={projectKey} view={loaded} filter={filter} projectKey={projectKey} />}
      </Loaded>
    </div>
  );
}

function FileLine({ view: { file, ds4File } }: { view: SettingsView }): ReactNode {
  return (
    <span>
      {ds4File && (
        <>
          Read from <code>{ds4File}</code>, which the first change carries over.{" "}
        </>
      )}
      Changes are saved to <code>{file}</code>, and reach a running Pi at its next call.
    </span>
  );
}

function summary({ scope, project, settings }: SettingsView): string {
  const sources = settings.map(({ parts }) => parts.map(({ source }) => source));
  if (sources.flat().includes("strictest"))
    return "A settings file has a mistake, so privacy is stricter than you set it.";
  const changed = sources.filter((each) => each.includes(scope)).length;
  if (project !== null) {
    const sets = changed > 0 ? `changes ${countOf(changed, "setting")}` : "uses the global settings";
    return `${projectName(project)} ${sets}. A project may set only budgets and stricter privacy.`;
  }
  return changed > 0 ? `You have changed ${countOf(changed, "setting")}.` : "Every setting is at its default.";
}

function matches({ key, description }: SettingView, filter: string): boolean {
  const text = `${key} ${description}`.toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function sectionOf({ path: [section = "", name] }: SettingView): string {
  if (section === "retrieval" && (name === "semantic" || name === "embedding")) return name;
  return name ? section : "general";
}

interface SectionsProps {
  view: SettingsView;
  filter: string;
  projectKey: string | undefined;
}

function Sections({ view, filter, projectKey }: SectionsProps): ReactNode {
  const shown = view.settings.filter((setting) => setting.right !== "none" && matches(setting, filter));
  const { privacy, semantic, embedding, ...others } = Object.groupBy(shown, sectionOf);
  const sections = Object.entries({ privacy, semantic, embedding, ...others }).flatMap(([name, settings]) =>
    settings ? [{ name, title: TITLES[name] ?? titleOf(name), settings }] : [],
  );
  return (
    <div className="settings">
      {view.notices.length > 0 && (
        <div className="settings-notices">
          <Warnings texts={view.notices} />
        </div>
      )}
      {shown.length > 0 && <SectionLinks titles={sections.map(({ title }) => title)} />}
      {sections.map(({ name, ...section }) => {
        const Section = PANELS[name] ?? SettingsSection;
        return <Section key={name} {...section} projectKey={projectKey} />;
      })}
      {shown.length === 0 && <EmptyState icon={Search} title="No setting matches" />}
    </div>
  );
}
