import { resolve } from "node:path";
import react from "@vitejs/plugin-react";
import { defineConfig } from "electron-vite";

const fromRoot = (path: string): string => resolve(import.meta.dirname, path);

// Main and preload share dist/ with the command, so that every host finds worker.js and renderer/ beside itself.
const besideTheCommand = { outDir: fromRoot("dist"), emptyOutDir: false, externalizeDeps: false };

export default defineConfig({
  main: {
    build: {
      ...besideTheCommand,
      rolldownOptions: {
        input: fromRoot("apps/desktop/main/main.ts"),
        external: ["better-sqlite3"],
        output: { format: "es", entryFileNames: "desktop.js", chunkFileNames: "desktop-[hash].js" },
      },
    },
  },
  preload: {
    build: {
      ...besideTheCommand,
      rolldownOptions: {
        input: fromRoot("apps/desktop/preload/preload.ts"),
        // A sandboxed preload cannot be an ES module.
        output: { format: "cjs", entryFileNames: "preload.cjs" },
      },
    },
  },
  renderer: {
    root: fromRoot("apps/desktop/renderer"),
    base: "./",
    plugins: [react()],
    build: {
      outDir: fromRoot("dist/renderer"),
      emptyOutDir: true,
      minify: true,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1000,
      // The same files are served to ordinary browsers.
      target: "es2023",
      cssTarget: ["chrome123", "firefox128", "safari17.5"],
      // The content security policy admits no inlined fonts or scripts.
      assetsInlineLimit: 0,
      rolldownOptions: { input: fromRoot("apps/desktop/renderer/index.html") },
    },
  },
});
