import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface Conversation {
  turns: { id: string; text: string }[];
  /** Each with the ids of the turns that answer it. */
  questions: { text: string; evidence: string[] }[];
}

interface Sample {
  conversation: Record<string, string | { speaker: string; dia_id: string; text: string; blip_caption?: string }[]>;
  qa: { question: string; evidence: string[]; category: number }[];
}

/** Questions in this category have no answer in their conversation. */
const ADVERSARIAL = 5;

/** Reads a file in LoCoMo's format. Evidence that names no turn is left out, and so is a question with no other. */
export function readConversations(path: string): Conversation[] {
  const samples: Sample[] = JSON.parse(readFileSync(path, "utf8"));
  return samples.map(({ conversation, qa }) => {
    const turns = Object.values(conversation)
      .flatMap((sitting) => (Array.isArray(sitting) ? sitting : []))
      .map(({ speaker, dia_id, text, blip_caption = "" }) => ({
        id: dia_id,
        text: `${speaker}: ${text} ${blip_caption}`.trim(),
      }));
    const ids = new Set(turns.map(({ id }) => id));
    const questions = qa
      .filter(({ category }) => category !== ADVERSARIAL)
      .map(({ question, evidence }) => ({ text: question, evidence: evidence.filter((id) => ids.has(id)) }));
    return { turns, questions: questions.filter(({ evidence }) => evidence.length > 0) };
  });
}

/** For each question, the share of its evidence among the ids that `find` gives. */
export function recalls({ questions }: Conversation, find: (question: string) => string[]): number[] {
  return questions.map(({ text, evidence }) => {
    const found = find(text);
    return evidence.filter((id) => found.includes(id)).length / evidence.length;
  });
}

/** Each turn becomes a user message. Makes the folder, and returns the file. */
export function writeAsSession(conversation: Conversation, agentDir: string): string {
  const path = join(agentDir, "conversation.jsonl");
  const timestamp = new Date(0).toISOString();
  const entries = conversation.turns.map(({ id, text }, index, turns) => {
    const parentId = turns[index - 1]?.id ?? null;
    return { type: "message", id, parentId, timestamp, message: { role: "user", content: text } };
  });
  const header = { type: "session", version: 3, id: "conversation", cwd: agentDir, timestamp };
  mkdirSync(agentDir);
  writeFileSync(path, [header, ...entries].map((line) => `${JSON.stringify(line)}\n`).join(""));
  return path;
}
