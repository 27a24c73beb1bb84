import { generateKeyPairSync } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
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
  ["pplx", "-", 48],
  ["whsec", "_", 32],
  ["nvapi", "-", 64],
  ["dckr_pat", "_", 27],
  ["123456789", ":AA", 33],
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
  ["db:\n  password: @\r\n  host: db", "correct-horse-battery"],
  ["[client]\npassword = @\n", "sunshine"],
  ['password = "@"', "correct horse battery"],
  ["spring.datasource.password=@", "sunshine"],
  ["    JWT_SECRET: @", "supersecretvalue"],
  ["SECRET_KEY = '@'", "a(b)3c$d%e^f&g*h-i_j=k+l0m1n2o3p4"],
  ["DB_PASSWORD=@ # live", "two words"],
  ["DB_PASSWORD=@", "Summer(2024)"],
  ["DB_PASSWORD=@", "$ecretPass"],
  ["  password: @", "aB3(x!7k"],
  ["STRIPE_KEY=@", "kobaxitu7pelarudomiw"],
  ["API_KEY=@", "SUPER_SECRET_VALUE"],
  ['api_key = "@"', "supersecret12345"],
  ["# DB_PASSWORD_STAGING=@", "hun;ter22"],
  ["+DB_PW=@", "hunter22"],
  ["PGPASSWORD=@ psql", "sunshine"],
  ["API_KEY_OPENAI=@", random(32)],
  ["ENV DB_PASSWORD @", "hunter22"],
  ["- name: DB_PASSWORD\n  value: @", "hunter22"],
  ["    client-key-data: @", random(200)],
  ['{"auth": "@"}', `${random(38)}==`],
  ["<password>@</password>", "hunter22"],
  ["define('DB_PASSWORD', '@');", "hunter22"],
  ['const apiKey: string = "@";', random(24)],
  ["machine a.example login me password @", "hunter22"],
  ["mysql -u root -p@ shop", "hunter22"],
  ["deploy --api-key @ now", random(24)],
  ["jdbc:mysql://db/a?user=b&password=@", "sunshine"],
  ["CREATE USER a WITH PASSWORD '@';", "sunshine"],
  ["My API key is @.", random(32)],
  ["the password is @", "Hunter22!"],
  ["here is the token: @", random(40).replace(/\d/g, "")],
  ["Cookie: a=1; session=@", random(32)],
  ["db:\n  password: @\n  host: db", "correct horse battery"],
  ["  passphrase: @ # rotated", "the cat sat on 2 mats!"],
  ["[client]\npassword = @\n", "correct horse battery"],
  ["  JWT_SECRET: @", "keyboard cat"],
  ["db:\n  user: app\n  password: @", "my_dog_rex"],
  ["db:\n  user: app\n  password: @", "my.dog.rex"],
  ["  password: |-\n    @\n  host: db", "correct horse battery"],
  ["  password: '@'", "it''s mine 4"],
  ["login failed user=bob password=@ host=db", "sunshine"],
  ["login failed password=@ host=db", "p@$$;w0rd&x!"],
  ["docker run -e DB_PASSWORD=@ shop", "Xy(!z)#'q;7"],
  ["deploy --password=@ now", "sunshine"],
  ["deploy --password @ now", "$tr[o]ng<>^pw"],
  ["deploy --password '@' now", "two words"],
  ["the password is @, I think", "!@#$%^&*"],
  ["connect(host=db, password=@)", "k]Q{z|Lm?x"],
  ["Driver=x;Uid=b;Pwd=@;Port=1", random(10)],
  ['auth: { user: "me", pass: "@" }', random(10)],
  ["machine a.example\n  login me\n  password @\n", "sunshine"],
  ["db.example:5432:shop:app:@\n", "sunshine"],
  ["*:*:*:app:@", "hun\\:ter22"],
  ["//registry.example/:_authToken=@", "0b1f6c1e-58a2-4c0e-9d3b-7a41e2f0c9d5"],
  ["//registry.example/:_password=@", "c3Vuc2hpbmU="],
  ['"Env": [\n  "DB_PASSWORD=@",\n  "A=1"\n]', "two words"],
  [`    Environment:\n      DB_PASSWORD:${" ".repeat(30)}@\n`, "sunshine"],
  ['{\n  "name": "DB_PASSWORD",\n  "value": "@"\n}', "sunshine"],
  ['[{"name":"API_TOKEN","value":"@"}]', random(20)],
  ['<add key="SmtpPassword" value="@" />', "sunshine"],
  ["<key>Password</key>\n<string>@</string>", "hunter22"],
  ["Key         Value\npassword    @", "hunter22"],
  ["| password | @ |", "hunter22"],
  ["**Password:** @", "hunter22"],
  [`run --db \${DB_PASSWORD:-@} now`, "hunter22"],
  ['process.env.DB_PASSWORD || "@"', "hunter22"],
  ["sshpass -p '@' ssh -p 2222 db", "two words"],
  ["docker login -u me -p @ a.example", "sunshine"],
  ["redis-cli -h db -a @ ping", "sunshine"],
  ["requirepass @", "hunter22"],
  ["openssl pkcs12 -passin pass:@ -in a", "sunshine"],
  ["CREATE USER a IDENTIFIED BY '@';", "sunshine"],
  ["https://a.example/b?sv=1&sig=@", `${random(40)}%3D`],
  ["https://discord.com/api/webhooks/123/@", random(68)],
  ["java -Ddb.password=@ -jar a.jar", "sunshine"],
  ["helm install --set auth.password=@ shop", "sunshine"],
  ["kubectl create secret generic a --from-literal=password=@", "sunshine"],
  ["curl -d 'password=@&user=a' a.example", "sunshine"],
  ["echo '@' | sudo -S ls", "sunshine"],
  ["echo @ | docker login --password-stdin", random(20)],
  ["  psk=@", "sunshine"],
  ["<Password>@</Password>", "two words"],
  ["password: &shared @", "sunshine"],
  ['password = """@"""', "sunshine"],
  ["A=1\0DB_PASSWORD=@\0B=2", "sunshine"],
  ["JWT_SECRET=@", "MySuperSecretKey"],
  ["  JWT_SECRET: @", "MySuperSecretKey"],
  ["jwt.secret=@", "MySuperSecretKey"],
  ["db:\n  password: @", "Prod2024Token"],
  ["Server=a;Password=@;User=b", "Prod2024Token"],
  ["RESET_PASSWORD=@", random(12)],
  ["password: @", "@dm1n-Kq9z"],
  ['"password": "@"', "Contraseña24"],
])("finds the value in %j", (form, value) => expect(found(form.replace("@", () => value))).toEqual([value]));

const paint = (text: string) => `\x1b[01;31m\x1b[K${text}\x1b[m\x1b[K`;
const eachLine = (change: (line: string) => string) => (text: string) => text.split("\n").map(change).join("\n");
const behind = (prefix: string) => eachLine((line) => prefix + line);
const FILE = [
  ["DB_PASSWORD=@", "sunshine"],
  ["SMTP_PASS=@", "two words"],
  ["  password: @", "correct horse battery"],
  ["  admin_password: @", "k]Q{z|L&m?x"],
  ['  "apiKey": "@",', random(20)],
  ["url = postgres://app:@@db/shop", "moonlight"],
  ["db.example:5432:shop:app:@", "starlight"],
  ["@", `ghp_${random(36)}`],
  ["- name: ROOT_PASSWORD\n  value: @", "daylight"],
] as const;

test.each<[string, (text: string) => string]>([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["grep -n", behind("12:")],
  ["grep -r", behind("deploy/Dockerfile:")],
  ["grep -rn", behind("deploy/.env:12:")],
  ["grep's context", behind("deploy/.env-12-")],
  ["cat -n", behind("    12\t")],
  ["a diff's added lines", behind("+")],
  ["a diff's removed lines", behind("-")],
  ["a plain diff", behind("> ")],
  ["Pi's diff", behind("+ 12 ")],
  ["git blame", behind("3f786850 (A 2024-05-01 12:00:00 +0000 12) ")],
  ["a container's log", behind("web-1  | ")],
  ["bat", behind("  12 │ ")],
  ["coloured lines", eachLine(paint)],
  ["coloured names", (text) => text.replace(/pass|api|ghp|:\/\//gi, paint)],
  ["coloured grep -n", behind(`${paint("a.yml")}${paint(":")}${paint("12")}${paint(":")}`)],
  ["JSON", (text) => JSON.stringify({ output: text, code: 0 })],
  ["JSON with CRLF", (text) => JSON.stringify([text.replaceAll("\n", "\r\n")])],
  ["JSON in JSON", (text) => JSON.stringify({ log: JSON.stringify({ output: text }) })],
  ["colours in JSON", (text) => JSON.stringify(text.replace(/pass/gi, paint))],
])("finds the same secrets in %s", (_, show) => {
  const text = show(FILE.map(([form, value]) => form.replace("@", () => value)).join("\n"));
  const values = found(text).map((value) => stripVTControlCharacters(value));
  expect(new Set(values)).toEqual(new Set(FILE.map(([, value]) => value)));
});

test("finds the password in a URL, even one with an at sign", () => {
  for (const value of ["sunshine", "p@ss%2Fw0rd", "hun#ter22", "ab/cd+ef12"])
    expect(found(`postgres://app:${value}@db:5432/a`)).toEqual([value]);
  expect(found(`https://${random(32)}@git.example/a.git`)).toEqual([random(32)]);
  expect(found("app:hunter22@tcp(db:3306)/a")).toEqual(["hunter22"]);
});

test("finds each line of a private key, whole, cut or escaped", () => {
  const lines = [`MI${random(62)}`, random(64), `${random(10)}==`];
  const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} RSA PRIVATE KEY-----`);
  for (const feed of ["\n", "\r\n", "\\n"]) expect(found([begin, ...lines, end].join(feed))).toEqual(lines);
  expect(found([begin, lines[0], "[3 more lines]"].join("\n"))).toEqual([lines[0]]);
  expect(found([...lines.slice(1), end].join("\n"))).toEqual(lines.slice(1));
});

test.each(["", "+", "-", "    12\t", "certs/server/key.pem:12:", "key.pem-12-", " ".repeat(24)])(
  "finds any run of a key's lines, each behind %j",
  (prefix) => {
    const body = [random(64), random(65).slice(1), random(66).slice(2), `${random(22)}==`];
    const [begin = "", end = ""] = ["BEGIN", "END"].map((word) => `-----${word} PRIVATE KEY-----`);
    const lines = [begin, ...body, end];
    for (let from = 0; from < body.length; from++) {
      for (let to = from + 1; to <= lines.length; to++) {
        const part = lines.slice(from, to);
        const text = `${part.map((line) => prefix + line).join("\n")}\n`;
        expect(found(text)).toEqual(part.filter((line) => body.includes(line)));
      }
    }
  },
);

test("leaves a public key alone", () => {
  const { publicKey } = generateKeyPairSync("ec", { namedCurve: "P-384" });
  expect(found(publicKey.export({ type: "spki", format: "pem" }).toString())).toEqual([]);
});

test.each([
  '"@inquirer/password": "^4.0.10", "jsonwebtoken": "9.0.2-beta.12345"',
  `  integrity sha384-${random(64)}`,
  "GOOGLE_APPLICATION_CREDENTIALS=service-account.json\nDB_PASSWORD=/run/secrets/db_pass2",
  "USE_TOKEN=enabled\nMAX_TOKEN=100000\nTOKEN_URL=auth.example/v2/oauth2/token",
  'type={hidden ? "password" : "textarea"}',
  "  password: hashedPassword2,\n  token = oauth2AccessToken\n  DB_PASSWORD: dbPassword,",
  "  password: string\n  password: SecretStr\n  password = new_password\npassword=self.password",
  'RESET_PASSWORD: "/reset-password", ENV_SECRET = "AWS_SECRET_ACCESS_KEY", password: "required"',
  'client({ apiKey: "test-api-key-123", password: "wrong-guess" })',
  "toAuth(credential: OAuthCredential): void",
  "The password is hashed with argon2id, and the token expires. See http://localhost:3000/users/me@example.com",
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
  "connect(user, password=stored)\nif (a) this.password=chosen",
  "  credential: X509Credential | undefined;",
  "DB_PASSWORD=REDACTED_SECRET_0123456789",
  "Args:\n    password: The password to log in with\n    secret: shared with the server",
  "  password: string | undefined\npassword: must have 8 characters\npasswd: password updated successfully",
  "password = await ask\npassword = given or stored\nself._passphrase = passphrase",
  "login({\n  user,\n  password: form_input\n})",
  "new C({apiKey:null,authToken:o?.token2??null,password:e,rawPassword:t,level:!0})",
  "  privateKey: asn1js.OctetString;\n  const secret = this.#byValue.get(value);",
  `printf("user=%s password=%s\\n", user, password); url = "password=\${encode(pw)}@\${host}"`,
  "--- PASS: TestLogin2 (0.01s)\nPASS src/a1.test.ts\npass: true\npwd: /srv/app2/x9Kd82mf",
  "docker run -p 8080:8080 shop; mkdir -p build/out; ssh -p 2222 db; src/a.ts:1234:case:b:go();",
  "  private_key: &Ed25519KeyPair,\n  signing_key: Ed25519PrivateKey\n",
  "password: @password\npassword = @user.password\npassword: :required\nSET password = @Password",
  "password=@db.password@\npassword=#{password}\npassword: '%env(DB_PASSWORD)%'\n$password = $argv[1];",
  "'password' => 'required|min:8|confirmed',\n'password' => Hash::make($request->password),",
  "password = Password::new(raw)?;\ncreate_user(\n    password=password1,\n)",
  "existingSecret: postgres-credentials\nimagePullSecret: registry-creds",
  '"password": "Contraseña", "confirmPassword": "请再次输入密码", "showPassword": "Mostrar"',
  'RESET_PASSWORD = "auth/RESET_PASSWORD"\nINVALID_PASSWORD = "Invalid password"\nWRONG_PASSWORD = 1003',
  "  '@inquirer/password': 4.0.10(@types/node@22.13.10)\n  '@shop/password': workspace:*",
  "  ✓ rejects a wrong password (1234ms)\nThe password is base64-encoded.",
  "EVP_PKEY *d2i_PrivateKey(int type);\n#define CKA_NETSCAPE_PKCS8_SALT CKA_NSS_PKCS8_SALT",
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
