import { basename } from "node:path";
import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import type { Message } from "@plimsoll/core/history/message";
import { clearanceFor } from "@plimsoll/core/privacy/destination";
import { PrivacyFilter } from "@plimsoll/core/privacy/filter";
import { textsOf } from "@plimsoll/core/privacy/strings";
import { secretScanner } from "@plimsoll/engine/privacy/secret-scanner";
import { RecordedHistory } from "@plimsoll/inspector/managed/recorded-history";
import { OpenSession } from "@plimsoll/inspector/session/open-session";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { percentile, type Row, type Workload } from "../benchmark.ts";

const { policy } = clearanceFor({ provider: "remote" }, DEFAULT_SETTINGS);
const WITH_RULES = { ...policy, paths: { "deal/**": "local-only", "*.pem": "sensitive" } } as const;

/** Each is repeated to fill a text, and aims at one pattern's worst case. */
const HOSTILE = [
  ...[
    "a",
    "a1",
    " ",
    "\n",
    "token=",
    'token="',
    "password:",
    "key=a&",
    "\nAPI_KEY=a",
    "://a:",
    "://a:a/",
    "a:",
    "pw",
    "password ",
    "mysql ",
    "cookie:",
    "<token>",
    "-----END PRIVATE KEY-----a ",
    "bearer ",
    "sk-",
    "eyJ-",
    "xoxb-1",
    "password: a b\n",
    "password=a!",
    "\x1b[m",
    "key\\n",
    " -p",
  ],
  ...["[ds4:sensitive]", "[/ds4:sensitive]", "[ds4:sensitive]aaaaaaaa[/ds4:sensitive]aaaaaaaaaaaaaaaa"],
  ...[["-----BEGIN", "PRIVATE KEY-----"].join(" "), "deal/a:", "a/b-1-c\n", "diff --git a/ b/"],
];
const SIZES = [200_000, 2_000_000] as const;

export async function run({ sessions, scratch }: Workload): Promise<Row[]> {
  const newFilter = (): PrivacyFilter =>
    new PrivacyFilter(secretScanner(scratch), { workingDirectory: "/", home: "/" });
  return [...sessions.flatMap((path) => sessionRows(path, newFilter)), hostileRow(newFilter)];
}

function sessionRows(path: string, newFilter: () => PrivacyFilter): Row[] {
  const session = new OpenSession(path);
  const branch = session.tree.branchThrough();
  const { messages } = new RecordedHistory(session).after(branch, branch.length);
  const texts = messages.flatMap(textsOf);
  const whole = fastest(() => newFilter().apply({ messages }, policy));
  const peer = fastest(() => secretlint(texts));
  const view = newFilter().apply({ messages }, policy);
  const secrets = new Set(view.secrets().map(({ placeholder }) => placeholder)).size;
  const characters = texts.reduce((sum, { length }) => sum + length, 0).toLocaleString("en");

  const [filter, growing, steps] = [newFilter(), [] as Message[], [] as number[]];
  for (const message of messages) {
    if (message.role === "assistant") steps.push(timed(() => filter.apply({ messages: growing }, policy)));
    growing.push(message);
  }
  const p95 = percentile(steps, 0.95);
  const name = basename(path);
  return [
    {
      work: `${name}: filter ${characters} characters (${secrets} secrets, ${view.withheld().length} withheld)`,
      peer: `secretlint's rules alone: ${peer.toFixed(1)} ms`,
      ours: `${whole.toFixed(1)} ms`,
      target: "≤ half",
      met: whole <= peer / 2,
    },
    {
      work: `${name}: filter before a call, p95`,
      peer: "",
      ours: `${p95.toFixed(2)} ms`,
      target: "≤ 1 ms",
      met: p95 <= 1,
    },
  ];
}

function hostileRow(newFilter: () => PrivacyFilter): Row {
  const results = HOSTILE.map((unit) => {
    const [small = 0, large = 0] = SIZES.map((size) => {
      const content = [{ type: "text" as const, text: unit.repeat(size / unit.length) }];
      return fastest(() => newFilter().apply({ messages: [{ role: "user", id: "", time: 0, content }] }, WITH_RULES));
    });
    // The kernel counts processor time in ticks of up to 4 ms.
    return { unit, large, growth: large / Math.max(small, 4) };
  });
  const slowest = results.reduce((a, b) => (b.large > a.large ? b : a));
  const growth = Math.max(...results.map((result) => result.growth));
  return {
    work: `${HOSTILE.length} hostile texts, 200 KB to 2 MB`,
    peer: "",
    ours: `at most ${growth.toFixed(1)}× the time; slowest ${slowest.large.toFixed(0)} ms (${JSON.stringify(slowest.unit)})`,
    target: "≤ 20× for 10× the text",
    met: growth <= 20,
  };
}

/** The recommended rules on each text, without the cost of secretlint's own runner. */
function secretlint(texts: string[]): void {
  const context = { createTranslator: () => () => "", report: () => {}, ignore: () => {} };
  const scanners = rules
    .filter(({ meta }) => meta.type === "scanner")
    .map(({ create }) => create(context as never, {}));
  for (const content of texts) for (const scanner of scanners) scanner.file?.({ content, ext: "" } as never);
}

function timed(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** In processor time, so that a busy machine does not bend the ratios. */
function fastest(work: () => unknown): number {
  const runs = Array.from({ length: 5 }, () => {
    const before = process.threadCpuUsage();
    work();
    const { user, system } = process.threadCpuUsage(before);
    return (user + system) / 1000;
  });
  return Math.min(...runs);
}
