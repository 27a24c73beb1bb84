import { type ReactNode, useState } from "react";
import { formatCount } from "../format/numbers.ts";
import { Button } from "./button.tsx";

const STEP = 100;

interface ShowMoreProps<Row> {
  rows: readonly Row[];
  first: number;
  children(shown: readonly Row[]): ReactNode;
}

/** Shows the first rows of a list that may be long, and more on request. */
export function ShowMore<Row>({ rows, first, children }: ShowMoreProps<Row>): ReactNode {
  const [limit, setLimit] = useState(first);
  const hidden = rows.length - limit;
  return (
    <>
      {children(rows.slice(0, limit))}
      {hidden > 0 && (
        <Button variant="quiet" onClick={() => setLimit(limit + STEP)}>
          Show {formatCount(Math.min(hidden, STEP))} more{hidden > STEP && ` of ${formatCount(hidden)}`}
        </Button>
      )}
    </>
  );
}
