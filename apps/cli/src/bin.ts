#!/usr/bin/env node
// Built for old Nodes too, and imports nothing statically: on them, better-sqlite3 would crash the process.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);

if (major > 22 || (major === 22 && minor >= 19)) {
  import("./main.ts").catch((error: unknown) => {
    console.error(error);
    process.exitCode = 1;
  });
} else {
  console.error(`Plimsoll needs Node 22.19 or newer, as Pi does; this is Node ${process.versions.node}.`);
  process.exitCode = 1;
}
