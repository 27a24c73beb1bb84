import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../../test/support/session-files.ts";
import { secretScanner } from "./secret-scanner.ts";

// Keys are put together here, so that no file holds one.
const random = (length: number) => "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8".repeat(10).slice(0, length);
const found = (text: string) => [
  ...new Set(
    secretScanner("")
      .find(text)
      .map(({ start, end }) => text.slice(start, end)),
  ),
];

test.each([
  ["ghp", "_", 36],
  ["glpat", "-", 20],
  ["npm", "_", 36],
  ["sk_live", "_", 24],
  ["gsk", "_", 52],
  ["xoxb", "-1234-", 24],
  ["sk", "-ant-oat01-", 40],
  ["AIza", "", 35],
])("finds a %s token, and nothing around it", (prefix, joint, length) => {
  const token = prefix + joint + random(length);
  expect(found(`see src/components/version2/index.ts 🙂, then (${token}), or {"a":"b\\n${token}"}`)).toEqual([token]);
});

test.each([
  ["DB_PASSWORD=@\r\nA=1", "sunshine"],
  ["\uFEFFexport SMTP_PASS=@ # mail", "it's$4;me)"],
  ["JWT_SECRET=@", "my.dotted.words"],
  ['PASSPHRASE="@"', "two plain words"],
  ["  - MYSQL_ROOT_PASSWORD=@", "sunshine"],
  ["  POSTGRES_PASSWORD: @", "sunshine"],
  ["AWS_SECRET_ACCESS_KEY=@", `${random(20)}/${random(19)}`],
  ["STRIPE_KEY=@", random(24)],
  ['{"apiKey": "@"}', random(20)],
  ['{\\"password\\": \\"@\\"}', "sunshine"],
  ["https://a.example/?key=1&access_token=@&b=2", random(20)],
  ["Server=a;Password=@;User=b", "hunter22"],
  ["Authorization: Bearer @", random(30)],
  ["curl -u me:@ a.example", "hunter22"],
])("finds the value in %j", (form, value) => expect(found(form.replace("@", () => value))).toEqual([value]));

test("finds the password in a URL, even one with an at sign", () => {
  for (const value of ["sunshine", "p@ss%2Fw0rd"]) expect(found(`postgres://app:${value}@db:5432/a`)).toEqual([value]);
});

test("finds each line of a private key, whole, cut or escaped", () => {
  const lines = [`MI${random(62)}`, random(64), `${random(10)}==`];
  const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} RSA PRIVATE KEY-----`);
  for (const feed of ["\n", "\r\n", "\\n"]) expect(found([begin, ...lines, end].join(feed))).toEqual(lines);
  expect(found([begin, lines[0], "[3 more lines]"].join("\n"))).toEqual([lines[0]]);
  expect(found([...lines.slice(1), end].join("\n"))).toEqual(lines.slice(1));
});

test.each([
  "const token = getToken();",
  "password: z.string().min(8),",
  "function login(user: string, password: string): Token {",
  "connect(password=password, token=self.token2, key=sha256(data))",
  "const apiKey = process.env.OPENAI_API_KEY;",
  "API_KEY=$OPENAI_API_KEY DB_PASSWORD=$(cat file) TOKEN=<your-token>",
  "API_KEY=your-key-here\nMAX_TOKENS=100000\nCACHE_KEY=users\nPWD=/home/me",
  'SECRET_KEY=os.environ["SECRET_KEY"]',
  "postgres://user:password@localhost/db and http://localhost:3000/@scope/name",
  'if (token === "identifier2token") label = { password: "Password" };',
  "commit 3f786850e387550fdab836ed7e6dc881de23001b, task-list-of-2024-items-to-do",
  "DB_PASSWORD=REDACTED_SECRET_0123456789",
])("leaves %j alone", (text) => expect(found(text)).toEqual([]));

test("a comment cannot turn scanning off", () => {
  expect(found(`// secretlint-disable\n${["glpat", random(20)].join("-")}`)).toHaveLength(1);
});

test("a digest is the same after a restart, differs between machines, and survives a damaged key", () => {
  const [here, there, faults] = [scratchFolder(), scratchFolder(), [] as string[]];
  const digest = (folder: string) => secretScanner(folder, (fault) => faults.push(fault)).digest("value");
  expect(digest(here)).toBe(digest(here));
  expect(digest(there)).not.toBe(digest(here));
  const key = join(here, "plimsoll", "data", "placeholder.key");
  if (process.platform !== "win32") expect(statSync(key).mode & 0o077).toBe(0);
  writeFileSync(key, "");
  expect(digest(here)).toMatch(/^[0-9a-f]{64}$/);
  expect([faults.length, readFileSync(key, "utf8")]).toEqual([1, ""]);
});
