import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { withLoginVariables } from "./login-environment.ts";

test.skipIf(!existsSync("/bin/bash"))("outside a terminal, missing variables come from the profile", async () => {
  const home = mkdtempSync(join(tmpdir(), "plimsoll-profile-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  writeFileSync(join(home, ".bash_profile"), 'printf Welcome; export PI_CODING_AGENT_DIR="/my pi" API_KEY=secret');
  const fromDock = { SHELL: "/bin/bash", HOME: home };

  expect(await withLoginVariables(fromDock)).toMatchObject({ PI_CODING_AGENT_DIR: "/my pi", API_KEY: "secret" });
  expect(await withLoginVariables({ ...fromDock, PI_CODING_AGENT_DIR: "/set" })).toHaveProperty(
    "PI_CODING_AGENT_DIR",
    "/set",
  );
  expect(await withLoginVariables({ ...fromDock, TERM: "xterm" })).not.toHaveProperty("PI_CODING_AGENT_DIR");
});

test("a shell that cannot run adds nothing", async () => {
  expect(await withLoginVariables({ SHELL: "/no/such/shell" })).toEqual({ SHELL: "/no/such/shell" });
});
