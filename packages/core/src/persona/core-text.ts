import { checksum } from "../planner/checksum.ts";
import { DIMENSIONS, type Dimension } from "./stored.ts";

/** Who the agent is. Only its file changes it. */
export interface Core {
  /** `name@version`. Growth is reviewed when this changes. */
  id: string;
  /** Where habits may grow. */
  dimensions: Dimension[];
  text: string;
}

/** A core is sent whole on every call. */
const LONGEST_CORE = 16_000;

const FRONT_MATTER = /^---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/;
const KEYS = ["name", "version", "dimensions"];

/** Markdown, with optional front matter. Without a version, each change to the file is a new one. */
export function parseCore(file: string): Core {
  const whole = file.replace(/\r\n?/g, "\n").trim();
  if (whole.includes("\0")) throw new Error("it is not UTF-8 text");
  const [header = "", lines = ""] = FRONT_MATTER.exec(whole) ?? [];
  if (!header && whole.startsWith("---")) throw new Error("its front matter has no closing ---");
  const text = whole.slice(header.length).trim();
  if (!text) throw new Error("it has no text");
  if (text.length > LONGEST_CORE) throw new Error(`it has ${text.length} characters, and the most is ${LONGEST_CORE}`);
  const fields = fieldsOf(lines);
  const listed = fields.get("dimensions")?.match(/[^\s,"'[\]-][^\s,"'[\]]*/g) ?? [];
  return {
    id: `${fields.get("name") || "core"}@${fields.get("version") || checksum([whole])}`,
    dimensions: fields.has("dimensions") ? listed.map(dimensionOf) : [...DIMENSIONS],
    text,
  };
}

/** A value runs on over the lines that are indented or are items of a list. */
function fieldsOf(lines: string): Map<string, string> {
  const fields = lines.replace(/(?:^|[ \t])#.*/gm, "").split(/\n(?![\s-])/);
  return new Map(
    fields
      .filter((field) => field.trim())
      .map((field) => {
        const [, key = "", value = ""] = /^\s*([^:]*?)\s*(?::([\s\S]*))?$/.exec(field) ?? [];
        if (!KEYS.includes(key)) throw new Error(`its front matter has "${key}", and may have ${KEYS.join(", ")}`);
        return [key, value.trim().replace(/^(["'])(.*)\1$/, "$2")];
      }),
  );
}

function dimensionOf(name: string): Dimension {
  const dimension = DIMENSIONS.find((each) => each === name);
  if (!dimension) throw new Error(`"${name}" is no dimension. They are ${DIMENSIONS.join(", ")}`);
  return dimension;
}
