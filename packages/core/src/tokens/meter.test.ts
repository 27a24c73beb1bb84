import { expect, it } from "vitest";
import { textOf } from "../history/message.ts";
import { COLD_CALIBRATION } from "./calibration.ts";
import { addMeasures, measureMessage, NOTHING, UNRECORDED_PROMPT } from "./measure.ts";
import { calibrationFor, NEW_METER, predictCall, recordCall } from "./meter.ts";

const prose = (n) => "The totals were wrong because the discount was applied twice. ".repeat(n);
const code = (n) =>
  Array.from({ length: n }, (_, i) => `\tconst item${i} = cart.lines[${i * 7}]?.price ?? 0;\n`).join("");
const text = (role, body) => ({ role, content: [{ type: "text", text: body }] });
const byCharacters = (body) => Math.ceil(body.length / 3.3) + 8;
const byWords = (body) => Math.ceil(1.1 * (body.match(/ ?[A-Za-z]+|\d|[^\w\s]{1,2}|\s+/g)?.length ?? 0)) + 3;

/** A conversation with a provider that counts by `count`, after a prompt of `fixed` tokens that we never see. */
class Conversation {
  meter = NEW_METER;
  model = "maker/one";
  messages = [];
  extendsLast = false;

  constructor(count, { fixed = 1800, thinking = "kept" } = {}) {
    Object.assign(this, { count, fixed, thinking });
  }

  billed() {
    const turnStart = this.messages.findLastIndex(({ role }) => role === "user");
    const firstBilled = { kept: 0, turn: turnStart, never: Infinity }[this.thinking];
    const size = (message, at) => this.count(textOf(message)) + (at >= firstBilled ? (message.thought ?? 0) : 0);
    return this.messages.reduce((sum, message, at) => sum + size(message, at), this.fixed);
  }

  /** Sends one more message, and returns the prediction's relative error. */
  send(message, { thought = 0, outcome = "complete", usage = {} } = {}) {
    this.messages.push(message);
    const measure = this.messages.map(measureMessage).reduce(addMeasures, this.fixed ? UNRECORDED_PROMPT : NOTHING);
    const request = { model: this.model, measure, extendsLast: this.extendsLast };
    const input = this.billed();
    const error = Math.abs(predictCall(this.meter, request) / input - 1);
    const reply = { ...text("assistant", prose(3)), outcome, thought };
    if (thought) reply.content.unshift({ type: "thinking", thinking: "Hmm." });
    const output = this.count(prose(3)) + thought;
    reply.usage = { input, output, reasoning: thought, cacheRead: 0, cacheWrite: 0, ...usage };
    // Through JSON, as a resumed session's is.
    this.meter = JSON.parse(JSON.stringify(recordCall(this.meter, request, reply)));
    if (outcome === "complete") this.messages.push(reply);
    this.extendsLast = true;
    return error;
  }

  work(calls, options) {
    const next = (i) => (i % 4 ? text("toolResult", code(20 + ((i * 37) % 200))) : text("user", prose(1 + (i % 9))));
    return Array.from({ length: calls }, (_, i) => this.send(next(i), options));
  }

  fold() {
    this.messages = [text("user", prose(300) + code(700))];
    this.extendsLast = false;
    return this.send(text("user", "continue"));
  }
}

it.each([
  ["characters", byCharacters],
  ["words", byWords],
])("adapts to a provider that counts %s", (_, count) => {
  const conversation = new Conversation(count);
  expect(Math.max(...conversation.work(50).slice(10))).toBeLessThan(0.005);
  expect(conversation.fold()).toBeLessThan(0.03);
});

it("is not skewed by short prompts on top of a large fixed part", () => {
  const conversation = new Conversation(byWords, { fixed: 15_000 });
  for (let call = 0; call < 6; call++) conversation.send(text("user", "hi"));
  expect(conversation.send(text("user", prose(3000)))).toBeLessThan(0.08);
});

it("is not poisoned by wild, missing or failed figures", () => {
  const conversation = new Conversation(byCharacters);
  conversation.work(20);
  for (const usage of [{ input: 0 }, { input: 5e6 }, { input: Number.NaN }, { input: 12 }, { output: 90_000 }]) {
    conversation.send(text("toolResult", code(50)), { usage });
    conversation.work(2);
  }
  conversation.send(text("user", "stop"), { outcome: "aborted", usage: { output: 1 } });
  expect(Math.max(...conversation.work(8))).toBeLessThan(0.005);
  expect(conversation.fold()).toBeLessThan(0.03);
});

it.each(["kept", "turn", "never"])("learns that thinking is billed again: %s", (thinking) => {
  const conversation = new Conversation(byWords, { thinking });
  expect(Math.max(...conversation.work(48, { thought: 900 }).slice(24))).toBeLessThan(0.005);
  expect(conversation.fold()).toBeLessThan(0.05);
});

it("lends its weights to a related model, and keeps each model's own", () => {
  const conversation = new Conversation(byCharacters);
  conversation.work(20);
  const first = calibrationFor(conversation.meter, "maker/one");
  conversation.model = "maker/two";
  expect(conversation.send(text("user", "go on"))).toBeLessThan(0.005);
  expect(calibrationFor(conversation.meter, "maker/one")).toEqual(first);
  expect(calibrationFor(conversation.meter, "maker/two").samples).toBe(1);
  expect(conversation.fold()).toBeLessThan(0.03);
});

it("learns another family's tokenizer after a switch", () => {
  const conversation = new Conversation(byCharacters);
  conversation.work(30);
  expect(calibrationFor(conversation.meter, "maker/gpt-other").weights[0]).toBe(COLD_CALIBRATION.weights[0]);
  Object.assign(conversation, { model: "maker/gpt-other", count: byWords });
  expect(Math.max(...conversation.work(8).slice(1))).toBeLessThan(0.005);
  expect(conversation.fold()).toBeLessThan(0.05);
});
