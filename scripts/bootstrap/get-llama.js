// Puts the CPU build of llama.cpp into .toolchain/, for the test of local KV reuse.
import { findLlamaServer, LLAMA_PREFIX } from "./llama.js";
import { fail } from "./project.js";
import { findConda, installFromConda } from "./toolchain.js";

if (!findLlamaServer()) {
  const conda = findConda() ?? fail("There is no micromamba, mamba or conda to get llama.cpp with.");
  console.error("Getting llama.cpp from conda-forge into .toolchain/");
  if (!installFromConda(conda, LLAMA_PREFIX, "llama.cpp=*=cpu*")) fail(`${conda} could not get llama.cpp.`);
}
