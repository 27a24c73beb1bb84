import * as z from "zod";
import { settingsSchema } from "./schema.ts";

/** The JSON Schema of a settings file, for editors. */
export function settingsJsonSchema(): object {
  const schema = z.toJSONSchema(settingsSchema, {
    io: "input",
    override({ jsonSchema }): void {
      if (jsonSchema.properties) jsonSchema.additionalProperties = false;
    },
  });
  const properties = { $schema: { type: "string" }, ...schema.properties };
  return { ...schema, title: "plimsoll-config-v1", properties, allowComments: true, allowTrailingCommas: true };
}
