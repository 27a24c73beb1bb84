import type { QueryInput, QueryName, QueryOutput } from "@plimsoll/inspector/api/queries";
import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { callApi } from "./client.ts";

interface ApiOptions {
  enabled?: boolean;
  /** Goes on showing the last answer while the one for a new input loads. */
  keepPrevious?: boolean;
}

export function apiQuery<Name extends QueryName>(
  name: Name,
  input: QueryInput<Name>,
): { queryKey: [Name, QueryInput<Name>]; queryFn(): Promise<QueryOutput<Name>> } {
  return { queryKey: [name, input], queryFn: () => callApi(name, input) };
}

/** A query's answer, fetched again whenever the sessions on disk change. */
export function useApi<Name extends QueryName>(
  name: Name,
  input: QueryInput<Name>,
  { enabled = true, keepPrevious = false }: ApiOptions = {},
): UseQueryResult<QueryOutput<Name>> {
  return useQuery<QueryOutput<Name>>({
    ...apiQuery(name, input),
    enabled,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    // The answer for another input shares little with this one, and comparing them costs a frame.
    structuralSharing: !keepPrevious,
  });
}
