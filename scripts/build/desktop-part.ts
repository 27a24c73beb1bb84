import { resolve } from "node:path";
import { fromRoot } from "../bootstrap/project.js";
import { writeLicences } from "./licences.ts";
import type { Part } from "./part.ts";

const CONFIG = "electron.vite.config.ts";

/** One section of the electron-vite config. Its own command would build all three every time. */
export function desktopPart(name: "main" | "preload" | "renderer", otherInputs: string[] = []): Part {
  return {
    name,
    inputs: [CONFIG, `apps/desktop/${name}`, ...otherInputs],
    async build(): Promise<string[]> {
      // Under a test runner's NODE_ENV, React's development build would be bundled.
      process.env.NODE_ENV = "production";
      const [{ resolveConfig }, vite] = await Promise.all([import("electron-vite"), import("vite")]);
      const { config } = await resolveConfig({ configFile: fromRoot(CONFIG), logLevel: "warn" }, "build", "production");
      const section = config?.[name];
      if (!section?.build?.outDir) throw new Error(`${CONFIG} gives no outDir for ${name}.`);
      const { outDir } = section.build;
      const files = [await vite.build(section)].flat().flatMap((result) => ("output" in result ? result.output : []));
      const modules = files.flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
      return [...files.map((file) => resolve(outDir, file.fileName)), ...writeLicences(name, modules)];
    },
  };
}
