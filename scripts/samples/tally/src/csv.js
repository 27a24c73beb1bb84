/** Splits one line of a statement into its fields. */
export function splitFields(line) {
  return line.split(",");
}

/** Reads CSV text into one object for each row, keyed by the header's names. */
export function parseCsv(text) {
  const lines = text.split("\n");
  const [header, ...rows] = lines.filter((line) => line !== "").map(splitFields);
  return rows.map((fields) => {
    return Object.fromEntries(header.map((name, column) => [name, fields[column]]));
  });
}

/** The reverse of `parseCsv`. */
export function toCsv(rows) {
  const names = Object.keys(rows[0] ?? {});
  const cell = (value) => String(value);
  const lines = [names, ...rows.map((row) => names.map((name) => row[name]))];
  return lines.map((fields) => fields.map(cell).join(",")).join("\n") + "\n";
}
