import type { ReactNode } from "react";

interface ComparisonProps<Column> {
  /** Read out by screen readers. */
  label: string;
  title: string;
  columns: Column[];
  /** Follows a column's name. */
  note(column: NoInfer<Column>): ReactNode;
  rows: { name: string; href?: string; cell(column: NoInfer<Column>): ReactNode }[];
}

/** The same facts about two things, side by side. */
export function Comparison<Column extends { name: string }>({
  label,
  title,
  columns,
  note,
  rows,
}: ComparisonProps<Column>): ReactNode {
  return (
    <table className="table switch-table" aria-label={label}>
      <thead>
        <tr>
          <th>{title}</th>
          {columns.map((column) => (
            <th key={column.name} className="truncate">
              <strong>{column.name}</strong> {note(column)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, href, cell }) => (
          <tr key={name}>
            <th scope="row">
              {href ? (
                <a className="link" href={href}>
                  {name}
                </a>
              ) : (
                name
              )}
            </th>
            {columns.map((column) => (
              <td key={column.name}>{cell(column)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
