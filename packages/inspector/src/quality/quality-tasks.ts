import { curveView } from "./curve-view.ts";
import { missesView } from "./misses-view.ts";
import { qualityView } from "./quality-view.ts";
import { scoreSession } from "./session-score.ts";

/** The work of scoring. Arguments and results are plain data, so that each task can run on any thread. */
export const qualityTasks = { qualityView, curveView, missesView, scoreSession };
