import { resolve } from "node:path";

export function fromRoot(...segments: string[]): string {
  return resolve(import.meta.dirname, "..", ...segments);
}
