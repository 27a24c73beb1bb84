// A session in which one old result answers a question with which it shares no word.
import { ANSWER } from "./embeddings.ts";
import { type Row, reply, result, toolCall, user } from "./session-files.ts";

const step = (id: string, output: string) => [
  reply([toolCall(id, "bash", { command: `note ${id}` })], { stopReason: "toolUse" }),
  result(id, output, { toolName: "bash" }),
];

export const parkedCar = (answer = ANSWER): Row[] => [
  user("Read the notes."),
  ...step("first", `${"Nothing of note here. ".repeat(150)}\n\n${answer} ${"So it goes. ".repeat(30)}`),
  ...Array.from({ length: 30 }, (_, day) =>
    step(`day${day}`, `Day ${day}: weather and rain, doctor. ${"Dull again. ".repeat(90)}`),
  ).flat(),
  reply("Read them."),
];
