/** The schema as a tree of plain data, which is all that files, commands, docs and forms know of the settings. */

import * as z from "zod";
import { settingsSchema } from "./schema.ts";

/** The names that lead to a value. A map's names are the user's, and may hold dots. */
export type KeyPath = readonly string[];

export type Shape =
  | { kind: "boolean" }
  | { kind: "choice"; options: string[] }
  | { kind: "number"; whole: boolean; min: number | null; max: number | null }
  | { kind: "text" }
  | { kind: "list"; item: Shape }
  | { kind: "map"; keyTitle: string; value: Shape }
  | { kind: "group"; fields: Field[] };

export interface Field {
  name: string;
  description: string;
  shape: Shape;
}

/** A key of the schema that is not a section. */
export interface Setting {
  key: string;
  path: KeyPath;
  description: string;
  shape: Shape;
}

/** In the schema's order. */
export const SETTINGS: Setting[] = settingsIn(shapeOf(settingsSchema), []);

export function keyOf(path: KeyPath): string {
  return path.join(".");
}

export function isWithin(path: KeyPath, outer: KeyPath): boolean {
  return outer.every((name, depth) => path[depth] === name);
}

/** Whether this holds named values, each of which is set and checked apart from the others. */
export function hasMembers(shape: Shape): shape is Extract<Shape, { kind: "map" | "group" }> {
  return shape.kind === "map" || shape.kind === "group";
}

export function shapeAt(path: KeyPath): Shape | undefined {
  const schema = schemaAt(path);
  return schema && shapeOf(schema);
}

export function schemaAt(path: KeyPath): z.ZodType | undefined {
  return path.reduce<z.ZodType | undefined>((schema, name) => schema && memberOf(schema, name), settingsSchema);
}

/** What the names of a map must be like, if the path ends in one that is not. */
export function ruleBrokenByName(path: KeyPath): string | undefined {
  const holder = schemaAt(path.slice(0, -1));
  const map = holder && unwrap(holder);
  if (!(map instanceof z.ZodRecord)) return undefined;
  const message = z.safeParse(map.keyType, path.at(-1)).error?.issues[0]?.message;
  return message?.startsWith("must ") ? message : undefined;
}

export function valueAt(root: unknown, path: KeyPath): unknown {
  return path.reduce((value, name) => (isRecord(value) && Object.hasOwn(value, name) ? value[name] : undefined), root);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function memberOf(wrapped: z.ZodType, name: string): z.ZodType | undefined {
  const schema = unwrap(wrapped);
  if (schema instanceof z.ZodObject) return Object.hasOwn(schema.shape, name) ? schema.shape[name] : undefined;
  if (!(schema instanceof z.ZodRecord) || name === "__proto__") return undefined;
  return z.safeParse(schema.keyType, name).success ? (schema.valueType as z.ZodType) : undefined;
}

function unwrap(schema: z.ZodType): z.ZodType {
  return "innerType" in schema.def ? unwrap(schema.def.innerType as z.ZodType) : schema;
}

function shapeOf(wrapped: z.ZodType): Shape {
  const schema = unwrap(wrapped);
  if (schema instanceof z.ZodBoolean) return { kind: "boolean" };
  if (schema instanceof z.ZodEnum) return { kind: "choice", options: schema.options.map(String) };
  if (schema instanceof z.ZodArray) return { kind: "list", item: shapeOf(schema.element as z.ZodType) };
  if (schema instanceof z.ZodNumber) {
    const bound = (limit: number | null): number | null =>
      limit !== null && Math.abs(limit) < Number.MAX_SAFE_INTEGER ? limit : null;
    const whole = schema.format?.includes("int") ?? false;
    return { kind: "number", whole, min: bound(schema.minValue), max: bound(schema.maxValue) };
  }
  if (schema instanceof z.ZodRecord) {
    const keyTitle = z.globalRegistry.get(schema.keyType)?.title ?? "Name";
    return { kind: "map", keyTitle, value: shapeOf(schema.valueType as z.ZodType) };
  }
  if (schema instanceof z.ZodObject) {
    const fields = Object.entries<z.ZodType>(schema.shape).map(([name, member]) => ({
      name,
      description: member.description ?? unwrap(member).description ?? "",
      shape: shapeOf(member),
    }));
    return { kind: "group", fields };
  }
  return { kind: "text" };
}

function settingsIn(section: Shape, outer: KeyPath): Setting[] {
  if (section.kind !== "group") return [];
  return section.fields.flatMap(({ name, description, shape }) => {
    const path = [...outer, name];
    return shape.kind === "group" ? settingsIn(shape, path) : [{ key: keyOf(path), path, description, shape }];
  });
}
