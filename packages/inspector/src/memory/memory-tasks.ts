import { stampOf } from "@plimsoll/engine/index/file-state";
import { exportText } from "@plimsoll/engine/transfer/export-file";
import type { ReportFile } from "../report/formats.ts";
import { addRecord, type Destination, editRecord, Refusal } from "./edits.ts";
import { holdingsOf } from "./holdings.ts";
import { journalsOf, type MemoryHome } from "./journals.ts";
import { memoryView } from "./memory-view.ts";
import type { Addition, Edit, MemoryFilter, MemoryView, Outcome, RecordView, Removal } from "./memory-views.ts";
import { recordView } from "./record-view.ts";
import { removeRecords } from "./removal.ts";
import { exportContents } from "./transfer.ts";

function outcomeOf(change: () => string): Outcome {
  try {
    return { id: change() };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}

/** The Memory screen's work, for a worker thread. */
export const memoryTasks = {
  memory: (home: MemoryHome, filter: MemoryFilter): MemoryView => memoryView(holdingsOf(home), filter, Date.now()),
  memoryRecord(home: MemoryHome, key: string): RecordView | null {
    const holdings = holdingsOf(home);
    return holdings.held.has(key) ? recordView(holdings, key, Date.now()) : null;
  },
  memoryStamp: (home: MemoryHome): string =>
    journalsOf(home)
      .all.map(({ path }) => `${path} ${stampOf(path)?.stamp}`)
      .join(),
  addMemory: (home: MemoryHome, addition: Addition, to: Destination): Outcome =>
    outcomeOf(() => addRecord(home, addition, to, "inspector")),
  editMemory: (home: MemoryHome, edit: Edit): Outcome => outcomeOf(() => editRecord(home, edit, "inspector")),
  removeMemory: (home: MemoryHome, ids: string[], apply: boolean): Removal => removeRecords(home, ids, apply),
  exportMemory: (home: MemoryHome): ReportFile => ({
    name: `plimsoll-memory-${new Date().toISOString().slice(0, 10)}.json`,
    mediaType: "application/json",
    text: exportText(exportContents(home, "memory", Date.now())),
  }),
};
