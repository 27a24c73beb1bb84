/** What the entry calls in the engine. */
const ENTRY_POINTS = ["activate"];

export interface Incompatibility {
  entryBuild: string;
  engineBuild: string;
  missing: string[];
  /** One line for the user. */
  message: string;
}

/** Pi's `/reload` can load a new entry and keep the old engine. `engine` is that module, of any version. */
export function incompatibilityOf(entryBuild: string, engine: object): Incompatibility | undefined {
  const exported = engine as Record<string, unknown>;
  const engineBuild = typeof exported.BUILD === "string" ? exported.BUILD : "unknown";
  const missing = ENTRY_POINTS.filter((name) => typeof exported[name] !== "function");
  if (engineBuild === entryBuild && missing.length === 0) return undefined;
  const lacks = missing.length > 0 ? ` and lacks ${missing.join(", ")}` : "";
  const message = `The extension is version ${entryBuild}, but the loaded engine is ${engineBuild}${lacks}, so Pi compacts by itself. Rebuild the checkout (npm run build) or update the package (pi update --extensions), then restart Pi.`;
  return { entryBuild, engineBuild, missing, message };
}
