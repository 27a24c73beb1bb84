import { fileURLToPath } from "node:url";
import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import { SETTINGS, type Setting, valueAt } from "@plimsoll/core/config/shape";
import { projectRight } from "@plimsoll/core/config/strictness";
import { expectation } from "@plimsoll/core/config/wording";

export const SETTINGS_PAGE = fileURLToPath(new URL("../docs/settings.md", import.meta.url));

const MARK = "<!-- The rest is written from the schema by `node scripts/settings-docs.ts`. -->";
const IN_PROJECT = { any: "yes", stricter: "stricter", none: "no" };

/** The page, with all that follows its mark written from the schema. */
export function withSettingsTable(page: string): string {
  const head = ["| Key | Default | Takes | In a project | Meaning |", "|---|---|---|---|---|"];
  return [page.split(MARK)[0] + MARK, "", ...head, ...SETTINGS.flatMap(withFields).map(row), ""].join("\n");
}

/** A map of objects is followed by the fields of an entry. */
function withFields(setting: Setting): Setting[] {
  const { shape } = setting;
  if (shape.kind !== "map" || shape.value.kind !== "group") return [setting];
  const fields = shape.value.fields.map((field) => ({
    ...field,
    path: [...setting.path, "*", field.name],
    key: [...setting.path, shape.keyTitle.toUpperCase(), field.name].join("."),
  }));
  return [setting, ...fields];
}

function row({ key, path, shape, description }: Setting): string {
  const value = valueAt(DEFAULT_SETTINGS, path);
  const shown = value === undefined ? "not set" : `\`${JSON.stringify(value).replaceAll('","', '", "')}\``;
  const cells = [`\`${key}\``, shown, expectation(shape), IN_PROJECT[projectRight(path)], description];
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}
