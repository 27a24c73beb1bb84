import type { QueryInput, QueryName, QueryOutput } from "@plimsoll/inspector/api/queries";
import { QueryClient } from "@tanstack/react-query";

/** Answers stay fresh until the library's revision changes. The host is local, so being offline is no obstacle. */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, gcTime: 30_000, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** Runs one query, and throws its cause in a sentence if it fails. */
export async function callApi<Name extends QueryName>(name: Name, input: QueryInput<Name>): Promise<QueryOutput<Name>> {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(input),
  }).catch((cause: unknown) => {
    throw new Error("Plimsoll is not answering. If it was stopped, start it again with “plimsoll open”.", { cause });
  });
  if (response.ok) return response.json();
  const failure: { error?: string } = await response.json().catch(() => ({}));
  throw new Error(failure.error ?? `Plimsoll answered with status ${response.status}.`);
}
