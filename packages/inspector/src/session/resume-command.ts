/** A command that resumes a session in Pi from its project: for PowerShell on Windows, else for sh, zsh and fish. */
export function resumeCommand(
  path: string,
  { cwd, format }: { cwd?: string; format?: string } = {},
  platform: NodeJS.Platform = process.platform,
): string {
  const windows = platform === "win32";
  // Another runtime could not read its file again once Pi had written to it.
  const resume = `pi ${format ? "--fork" : "--session"} ${windows ? powerShellWord(path) : shellWord(path)}`;
  // A terminal acts on a pasted control character whatever quotes it, and the folder comes from an untrusted header.
  if (!cwd || /\p{Cc}/u.test(cwd)) return resume;
  if (windows) return `Set-Location -LiteralPath ${powerShellWord(cwd)}; ${resume}`;
  return `cd ${shellWord(cwd.startsWith("-") ? `./${cwd}` : cwd)} && ${resume}`;
}

/** A backslash is escaped outside the quotes, because fish reads one inside them. */
function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replace(/['\\]/g, "'\\$&'")}'`;
}

/** PowerShell takes curly quotes for quotes too. */
function powerShellWord(text: string): string {
  return `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}
