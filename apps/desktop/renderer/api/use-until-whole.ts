import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect } from "react";

/** Asks again for as long as the answer says that it is partial. */
export function useUntilWhole({ data, isFetching, isError, refetch }: UseQueryResult<{ isPartial?: boolean }>): void {
  useEffect(() => {
    if (data?.isPartial && !isFetching && !isError) void refetch();
  }, [data, isFetching, isError, refetch]);
}
