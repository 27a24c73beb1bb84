import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps,scripts,test}/**/*.test.{ts,tsx}"],
    // Most slow tests wait for a Pi or a browser, so two cores can serve two at once.
    maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
