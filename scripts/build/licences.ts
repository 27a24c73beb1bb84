import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fromRoot } from "../bootstrap/project.js";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(?:licen[cs]e|notice|copying)/i;

/** Writes `dist/licenses/PART.txt` for the libraries among a part's modules. Returns the files written: one or none. */
export function writeLicences(part: string, modules: string[]): string[] {
  // A leading NUL marks a module that the bundler made up.
  const files = modules.filter((id) => !id.startsWith("\0")).map((id) => id.replaceAll("\\", "/"));
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []));
  if (folders.size === 0) return [];
  const path = fromRoot("dist/licenses", `${part}.txt`);
  const notices = [...folders].sort().map((folder) => noticeOf(fromRoot(folder)));
  mkdirSync(fromRoot("dist/licenses"), { recursive: true });
  writeFileSync(path, notices.join("\n\n"));
  return [path];
}

function noticeOf(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => NOTICE_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  if (texts.length === 0) {
    if (!license) throw new Error(`${name} would be bundled, but states no licence.`);
    texts.push(`The package has no licence file.${author ? ` Its author is ${author.name ?? author}.` : ""}`);
  }
  // The notices of other works that a package has compiled into its files, and leaves out of its own licence.
  const embedded = fromRoot("scripts/build/embedded", `${basename(folder)}.txt`);
  if (existsSync(embedded)) texts.push(readFileSync(embedded, "utf8").trim());
  return `==== ${name} ${version}${license ? ` (${license})` : ""}\n\n${texts.join("\n\n")}\n`;
}
