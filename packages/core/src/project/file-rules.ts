/** Which of a project's files are left out of its index, by their paths. */

export type Exclusion = "credentials" | "generated" | "notText" | "tooLarge" | "overLimit";

const CREDENTIALS = [
  /(?:^|\/)\.(?:ssh|aws|azure|gnupg|kube|docker)\/|(?:^|\/)\.?(?:secrets?|credentials?)\//i,
  /(?:^|\/)(?:\.env[^/]*|\.dev\.vars|[._]netrc|\.(?:npmrc|yarnrc(?:\.yml)?|pypirc|pgpass|htpasswd|git-credentials))$/i,
  /(?:^|\/)(?:id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|kubeconfig|auth\.json|\.?secrets?|\.?credentials?)$/i,
  /\.(?:env|pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|gpg|tfvars|tfstate(?:\.backup)?)$/i,
  /(?:secret|credential|password|service[-_]?account)[^/]*\.(?:json|ya?ml|toml|ini|cfg|conf|properties|txt|csv|xml)$/i,
];

const GENERATED = [
  /(?:^|\/)(?:node_modules|bower_components|vendor|dist|__pycache__|\.?venv|\.(?:next|nuxt|svelte-kit|tox|yarn))\//,
  /(?:\.lockb?|[-.]lock\.(?:json|ya?ml|hcl)|(?:^|\/)(?:npm-shrinkwrap\.json|go\.sum)|\.min\.(?:js|css)|\.map)$/,
];

/** Further down, a tracked folder with such a name is usually source, as `scripts/build` is. */
const OUTPUT = "(?:build|out|target|coverage)/";
const [TRACKED_OUTPUT, UNTRACKED_OUTPUT] = [new RegExp(`^${OUTPUT}`), new RegExp(`(?:^|/)${OUTPUT}`)];

export function exclusionOf(path: string, isTracked: boolean): Exclusion | undefined {
  if (CREDENTIALS.some((pattern) => pattern.test(path))) return "credentials";
  const output = isTracked ? TRACKED_OUTPUT : UNTRACKED_OUTPUT;
  if ([...GENERATED, output].some((pattern) => pattern.test(path))) return "generated";
  // A path stands outside its snippet's fence, so it must not be able to start a line or a tag.
  return /[\p{Cc}\u2028\u2029<>]/u.test(path) ? "notText" : undefined;
}
