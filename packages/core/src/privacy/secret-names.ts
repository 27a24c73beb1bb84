/** What a name promises of its value. A vague one, such as `STRIPE_KEY` or `CACHE_KEY`, leaves that to the value. */
export type NameKind = "password" | "maybePassword" | "secret" | "vague";

const STAGE = /_(?:\d{1,2}|prod(?:uction)?|dev(?:elopment)?|stag(?:e|ing)|test|live|local)$/i;
const PASSWORD = /pass(?:word|wd|phrase)$|(?:[_-]|^(?:db|pg|ssh|smtp|require|store))(?:pass|pwd?)$|(?:^|[_-])psk$/i;
/** These are as often a test's result, a stage of some work or the working directory. */
const MAYBE_PASSWORD = /^(?:[Pp]ass|[Pp]wd?|PWD)$|[a-z](?:Pass|Pwd)$/;
/** These are nearly always a route, an action, a label or an error. */
const ABOUT_A_PASSWORD = /(?:forgot|reset|change|show|hide|invalid|incorrect|wrong)_?password$/i;
const SECRET =
  /(?:secret|token|credentials?|(?:api|access|secret|private|signing|encryption|master|license|account|client|auth|app)[_-]?key(?:_base|-data)?)$/i;
const OTHER_MEANING =
  /public|publishable|(?:existing|pull)_?secret$|(?:first|second|last|next|render|single|multi)[_-]pass$|old_pwd$/i;
const VAGUE = /(?:KEY|SALT|AUTH|_PAT)$|(?:^|_)(?:PASSWORD|SECRET|TOKEN|KEY)_/;
const ABOUT_A_SECRET =
  /_(?:ID|NAME|FILE|PATH|DIR|UR[LI]|ARN|ADDRESS|PREFIX|TYPE|HEADER|REGEX|PATTERN|ALGORITHM|PARAM|RE|MS)$|STORAGE_KEY$/;

export function kindOfName(written: string): NameKind | undefined {
  const name = written.replace(STAGE, "");
  if (OTHER_MEANING.test(name)) return undefined;
  if (PASSWORD.test(name)) return ABOUT_A_PASSWORD.test(name) ? "maybePassword" : "password";
  if (MAYBE_PASSWORD.test(name)) return "maybePassword";
  if (SECRET.test(name)) return "secret";
  // Docker and npm keep an encoded password under `auth`.
  const isVague = isEnvName(name) ? VAGUE.test(name) && !ABOUT_A_SECRET.test(name) : /^_?auth$/.test(name);
  return isVague ? "vague" : undefined;
}

export function isEnvName(name: string): boolean {
  return /^[A-Z][A-Z\d_]*$/.test(name);
}
