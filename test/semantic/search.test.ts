import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { KEY, marked } from "../privacy/planted.ts";
import { modelFolder, semanticWith, startEndpoint } from "../support/embeddings.ts";
import { parkedCar } from "../support/parked-car.ts";
import { cleanEnvironment, writeFiles } from "../support/pi-home.ts";
import { DIST } from "../support/plimsoll-pi.ts";
import { scratchFolder, sessionFile, user } from "../support/session-files.ts";

async function search(query: string, settings: object) {
  const home = scratchFolder();
  writeFiles(home, { "plimsoll.json": settings });
  const session = sessionFile([...parkedCar(), user(`Use ${KEY} for ${marked("Bluebird")}`)]);
  const command = [join(DIST, "cli.js"), "search", query, "--session", session, "--json"];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, command, {
    env: cleanEnvironment(home, home),
  });
  return { snippets: JSON.parse(stdout).map(({ snippet }) => snippet), stderr };
}

it("finds an entry by its meaning", async () => {
  expect(await search("car", {})).toEqual({ snippets: [], stderr: "" });
  const found = await search("car", semanticWith({ staticModel: modelFolder() }));
  expect(found).toEqual({ snippets: [expect.stringMatching(/Nothing of note|automobile|So it goes/)], stderr: "" });
});

it("gives the lexical result when the model is missing, and says why", async () => {
  const { snippets, stderr } = await search("parked", semanticWith({ staticModel: scratchFolder() }));
  expect(snippets).toEqual([expect.stringContaining("parked")]);
  expect(stderr).toContain("only words are matched");
});

it("filters the session and the query for a remote endpoint", async () => {
  const endpoint = await startEndpoint();
  const settings = semanticWith({ endpoint: endpoint.url, provider: "a", model: "b", remoteProfiles: ["a/b"] });
  const { snippets, stderr } = await search(KEY, settings);
  expect(snippets).toHaveLength(1);
  expect(stderr).toContain("keep this query from a/b");
  expect(endpoint.inputs.join()).toContain("automobile");
  expect(endpoint.inputs.join()).not.toMatch(/Bluebird|ghp_/);
});
