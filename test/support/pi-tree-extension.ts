// RPC has no command for Pi's /tree, and only an extension's command may move through the tree.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
  pi.registerCommand("test-tree", {
    async handler(json, context) {
      const { entryId, ...options } = JSON.parse(json);
      await context.navigateTree(entryId, options);
    },
  });
}
