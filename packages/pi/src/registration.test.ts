import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { fileWith, scratchFolder } from "../../../test/support/session-files.ts";
import { readRegistration, register } from "./registration.ts";

function setUp(content?: string | Uint8Array) {
  const home = scratchFolder();
  const [agent, root, file] = ["agent", "checkout", "agent/settings.json"].map((name) => join(home, name));
  fileWith('{"name":"plimsoll"}', join(root, "package.json"));
  if (content !== undefined) fileWith(content, file);
  return { home, agent, root, file, read: () => JSON.parse(readFileSync(file, "utf8").trim()) };
}

it.each([
  '{"theme":"dark"}',
  '\uFEFF{\r\n\t"packages": [\r\n\t\t"npm:other",\r\n\t\t{"source": "npm:more", "skills": []}\r\n\t],\r\n\t"n": 1.50\r\n}\r\n',
])("adds itself once, and leaves %j byte for byte when removed", (text) => {
  const { agent, root, file, read } = setUp(text);
  expect([register(agent, root), register(agent, root)]).toEqual([true, false]);
  expect(read().packages.at(-1)).toBe(root);
  expect([register(agent, null), register(agent, null)]).toEqual([true, false]);
  expect(readFileSync(file, "utf8")).toBe(text);
});

it.each([undefined, ""])("starts a file that is %j", (content) => {
  const { agent, root, read } = setUp(content);
  register(agent, root);
  expect(read()).toEqual({ packages: [root] });
});

it("keeps its own entry with its filters, drops other copies, and notices DS4", () => {
  const own = { source: "../checkout", skills: [] };
  const others = ["npm:ds4-context-engine@0.2.0", "npm:plimsoll-themes", "npm:@acme/plimsoll"];
  const packages = ["npm:plimsoll@0.1.0", own, "git:example.com/a/plimsoll.git@v1", "/gone/plimsoll", ...others];
  const { agent, root, read } = setUp(
    JSON.stringify({ packages, extensions: ["../checkout/dist/extension.js", "x.ts"] }),
  );
  register(agent, root);
  expect(read()).toEqual({ packages: [own, ...others], extensions: ["x.ts"] });
  expect(readRegistration(agent).ds4).toBe(others[0]);
});

it("writes through a link, and keeps the file's mode", () => {
  const { home, agent, root, file, read } = setUp();
  const target = fileWith("{}", join(agent, "..", "dotfiles.json"));
  chmodSync(target, 0o600);
  fileWith("", join(home, "agent/other"));
  symlinkSync(target, file);
  register(agent, root);
  expect([lstatSync(file).isSymbolicLink(), statSync(target).mode & 0o777, read().packages]).toEqual([
    true,
    0o600,
    [root],
  ]);
});

it.each(['{"theme":', "[]", '{"packages":"x"}', Buffer.from("\uFEFF{}", "utf16le")])(
  "refuses broken file %#, and leaves it",
  (content) => {
    const { agent, root, file } = setUp(content);
    expect(() => register(agent, root)).toThrow("cannot be read as Pi's settings");
    expect(readFileSync(file)).toEqual(Buffer.from(content));
  },
);
