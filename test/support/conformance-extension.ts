// `/conformance` runs the kit inside Pi, on Pi's own session store, and reports the results as JSON.
import { type ExtensionAPI, SessionManager } from "@earendil-works/pi-coding-agent";
import { checkConformance } from "../../packages/adapter-kit/src/conformance.ts";
import { piSubject } from "../../packages/pi/src/extension/conformance/pi-subject.ts";

export default function (pi: ExtensionAPI) {
  pi.registerCommand("conformance", {
    async handler(_, context) {
      context.ui.notify(JSON.stringify(await checkConformance(piSubject((cwd) => SessionManager.inMemory(cwd)))));
    },
  });
}
