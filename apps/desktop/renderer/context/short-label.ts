const CHANGE_OF_FOLDER = /^(\S+) cd \S+ && /;
/** A word with three or more folders, unless it is a URL. */
const LONG_PATH = /(?<=^|\s)(?!\w+:\/\/)(?:[^\s\\/]*[\\/]){2,}([^\s\\/]+[\\/][^\s\\/]+)(?=\s|$)/g;
const TOOL_AND_PATH = /^\S+ \S*[\\/]([^\s\\/]+)$/;

/** Rows are cut at their end, so this drops the folders that would push out what tells them apart. */
export function shortLabel(label: string): string {
  return label.replace(CHANGE_OF_FOLDER, "$1 ").replace(LONG_PATH, "…/$1");
}

/** For a cell with room for a word or two: the file's name alone, if the item is about one. */
export function shortestLabel(label: string): string {
  return TOOL_AND_PATH.exec(label)?.[1] ?? shortLabel(label);
}
