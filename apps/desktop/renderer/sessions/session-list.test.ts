import { expect, test } from "vitest";
import {
  filterSessions,
  groupByProject,
  listRows,
  NEWEST_FIRST,
  nextSortOrder,
  parseSortOrder,
  sidebarRows,
} from "./session-list.ts";

const session = (key, fields = {}) => ({
  key,
  id: key,
  cwd: "/shop",
  title: key,
  updatedAt: 0,
  calls: 1,
  copiedCalls: 0,
  cost: 1,
  copiedCost: 0,
  models: [],
  parentKey: null,
  ...fields,
});
const outline = (project) => project.sessions.map(({ session, depth }) => `${">".repeat(depth)}${session.key}`);

test("forks follow their parent, and a recent fork lifts its family", () => {
  const sessions = [
    session("parent", { updatedAt: 1 }),
    session("other", { updatedAt: 2 }),
    session("fork", { updatedAt: 3, parentKey: "parent" }),
    session("second", { updatedAt: 4, parentKey: "fork" }),
    session("orphan", { updatedAt: 5, parentKey: "elsewhere" }),
  ];
  expect(outline(groupByProject(sessions, NEWEST_FIRST)[0])).toEqual([
    "orphan",
    "parent",
    ">fork",
    ">>second",
    "other",
  ]);
});

test("sessions that name each other as parents are listed once each", () => {
  const sessions = [
    session("a", { parentKey: "b" }),
    session("b", { parentKey: "a" }),
    session("c", { parentKey: "c" }),
  ];
  expect(outline(groupByProject(sessions, NEWEST_FIRST)[0])).toEqual(["a", ">b", "c"]);
});

test("by cost, projects are ordered by a total that counts copied spend once", () => {
  const sessions = [
    session("a", { cost: 5 }),
    session("fork", { cost: 6, copiedCost: 5, parentKey: "a" }),
    session("b", { cwd: "/api", cost: 4 }),
    session("c", { cwd: "/api", cost: 4 }),
  ];
  const projects = groupByProject(sessions, parseSortOrder("-cost"));
  expect(projects.map(({ cwd, cost }) => [cwd, cost])).toEqual([
    ["/api", 8],
    ["/shop", 6],
  ]);
  expect(listRows(projects, new Set(["/api"])).map((row) => row.key)).toEqual([
    "project:/api",
    "project:/shop",
    "a",
    "fork",
  ]);
});

test("projects with one name are told apart", () => {
  const sessions = ["/a/web", "C:\\b\\web", "/a/api"].map((cwd, index) => session(String(index), { cwd }));
  expect(groupByProject(sessions, NEWEST_FIRST).map(({ name }) => name)).toEqual(["a/web", "b/web", "api"]);
});

test("the sidebar cuts a busy project short, but keeps the open session", () => {
  const sessions = Array.from({ length: 100 }, (_, age) => session(`s${age}`, { updatedAt: -age }));
  const rows = sidebarRows(groupByProject(sessions, NEWEST_FIRST), new Set(), "s70");
  expect(rows.slice(-3)).toMatchObject([{ key: "s23" }, { key: "s70" }, { type: "more", hidden: 75 }]);
});

test("a filter needs every word, in any field and any case", () => {
  const sessions = [session("Fix Cart", { models: ["anthropic/opus"] }), session("Fix login")];
  expect(filterSessions(sessions, " OPUS  fix ")).toEqual([sessions[0]]);
  expect(filterSessions(sessions, "")).toEqual(sessions);
});

test("an unknown order falls back to newest first, and a second click reverses a column", () => {
  expect(parseSortOrder("constructor")).toEqual(NEWEST_FIRST);
  expect(nextSortOrder(NEWEST_FIRST, "cost")).toBe("-cost");
  expect(nextSortOrder(NEWEST_FIRST, "title")).toBe("title");
  expect(nextSortOrder(NEWEST_FIRST, "updated")).toBe("updated");
});
