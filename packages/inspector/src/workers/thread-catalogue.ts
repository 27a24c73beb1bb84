import { type Catalogue, loadCatalogue } from "@plimsoll/pi/catalogue/catalogue";

const catalogues = new Map<string, Promise<Catalogue>>();

/** A thread loads it once. */
export function catalogueIn(agentDir: string): Promise<Catalogue> {
  const catalogue = catalogues.get(agentDir) ?? loadCatalogue(agentDir);
  catalogues.set(agentDir, catalogue);
  return catalogue;
}
