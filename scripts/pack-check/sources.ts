/** The places that an install can come from, made from the checkout. None is reachable from another machine. */

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { fromRoot } from "../bootstrap/project.js";
import type { Home } from "./home.ts";

export async function pack(home: Home, folder: string): Promise<string> {
  const printed = await home.run("npm", ["pack", folder, "--silent"]);
  return join(home.path, printed.trim().split("\n").at(-1) ?? "");
}

/** A bare repository, with the working tree as its one commit. */
export async function repository(home: Home): Promise<string> {
  const path = join(home.path, "local/plimsoll.git");
  await home.run("git", ["init", "--bare", path]);
  const settings = ["user.name=check", "user.email=check@localhost", "commit.gpgSign=false"];
  const flags = [`--git-dir=${path}`, `--work-tree=${fromRoot()}`, ...settings.flatMap((each) => ["-c", each])];
  for (const args of [
    ["add", "--all"],
    ["commit", "--no-verify", "-m", "Check"],
    ["repack", "-ad"],
  ]) {
    await home.run("git", [...flags, ...args], fromRoot());
  }
  await home.run("git", ["update-server-info"], path);
  return path;
}

/** Serves a home's files, which is all that git needs, and some JSON documents, which is all that npm needs. */
export async function withServer(
  home: Home,
  work: (origin: string, documents: Map<string, object>) => Promise<void>,
): Promise<void> {
  const documents = new Map<string, object>();
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://127.0.0.1");
    const [document, file] = [documents.get(pathname), join(home.path, pathname)];
    if (document) response.setHeader("content-type", "application/json").end(JSON.stringify(document));
    else if (existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  await work(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, documents).finally(() => server.close());
}

/** A registry with the checkout's package and its dependencies, and nothing else. */
export function withRegistry(home: Home, work: (origin: string) => Promise<void>): Promise<void> {
  return withServer(home, async (origin, documents) => {
    const folders = new Set([fromRoot()]);
    for (const folder of folders) {
      const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      const { name, version, dependencies = {} } = manifest;
      const dist = { tarball: origin + (await pack(home, folder)).slice(home.path.length) };
      const versions = { [version]: { ...manifest, dist } };
      documents.set(`/${name}`, { name, "dist-tags": { latest: version }, versions });
      for (const dependency of Object.keys(dependencies)) folders.add(fromRoot("node_modules", dependency));
    }
    await work(origin);
  });
}
