import { randomBytes } from "node:crypto";
import type { Stamper } from "@plimsoll/core/memory/stamp";

export const STAMPER: Stamper = { now: () => Date.now(), randomId: () => randomBytes(10).toString("hex") };
