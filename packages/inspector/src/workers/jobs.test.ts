import { setImmediate } from "node:timers/promises";
import { expect, it } from "vitest";
import { Jobs, work } from "./jobs.ts";

it("lets other work in, shows its progress, stops when cancelled, and can be taken up again", async () => {
  let total = Number.MAX_SAFE_INTEGER;
  function* count() {
    for (let done = 1; done <= total; done++) yield { done, total: 7 };
  }
  const [jobs, steps] = [new Jobs(), count()];
  const finished = jobs.run("a", (cells) => work(steps, cells));
  await setImmediate();
  expect(jobs.progress("a")).toEqual({ done: expect.toSatisfy((done) => done > 0), total: 7 });
  expect([jobs.cancel("b"), jobs.cancel("a"), await finished, jobs.progress("a")]).toEqual([false, true, false, null]);
  total = 0;
  expect(await work(steps)).toBe(true);
});
