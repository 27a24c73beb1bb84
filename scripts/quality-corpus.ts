// Writes resources/quality-corpus.json. A change to what it holds needs a new version.
import { writeFileSync } from "node:fs";
import { fromRoot } from "./bootstrap/project.js";
import { CORPUS } from "./quality-corpus/cases.ts";

writeFileSync(fromRoot("resources/quality-corpus.json"), `${JSON.stringify(CORPUS)}\n`);
