import type { QueryInput, QueryName, QueryOutput } from "@plimsoll/inspector/api/queries";
import type { JobProgress } from "@plimsoll/inspector/api/replay-views";
import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { callApi } from "./client.ts";
import { apiQuery } from "./use-api.ts";

const PROGRESS_POLL_MS = 200;

type JobName = { [Name in QueryName]: QueryInput<Name> extends { jobId: string } ? Name : never }[QueryName];
export type JobInput<Name extends JobName> = Omit<QueryInput<Name>, "jobId">;

export interface Job<Name extends JobName> {
  /** While a new input is worked on, this holds the last answer, with the input that it is for. */
  query: UseQueryResult<{ input: JobInput<Name>; output: NonNullable<QueryOutput<Name>> }>;
  progress: JobProgress | null;
}

/** A long query. It is cancelled as soon as its input changes, becomes undefined, or leaves the screen. */
export function useJob<Name extends JobName>(name: Name, input: JobInput<Name> | undefined): Job<Name> {
  const [id, setId] = useState("");
  const query = useQuery({
    queryKey: [name, input],
    enabled: input !== undefined,
    placeholderData: input && keepPreviousData,
    structuralSharing: false,
    meta: { isJob: true },
    async queryFn({ signal }): Promise<NonNullable<Job<Name>["query"]["data"]>> {
      const jobId = crypto.randomUUID();
      setId(jobId);
      // If the host is gone, so is the job.
      signal.addEventListener("abort", () => callApi("cancelJob", { id: jobId }).catch(() => {}));
      const output = await callApi(name, { ...input, jobId } as QueryInput<Name>);
      if (!output || !input) throw new Error("It was cancelled.");
      return { input, output };
    },
  });
  const polling = { enabled: query.isFetching && id !== "", refetchInterval: PROGRESS_POLL_MS };
  const progress = useQuery({ ...apiQuery("jobProgress", { id }), ...polling });
  return { query, progress: (query.isFetching && progress.data) || null };
}
