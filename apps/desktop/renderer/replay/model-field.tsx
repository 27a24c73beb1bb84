import { type ComponentProps, memo, type ReactNode, useId } from "react";
import { useApi } from "../api/use-api.ts";
import { Field } from "../components/field.tsx";
import { formatTokens } from "../format/numbers.ts";

/** Takes any model, and suggests those that a session can be planned for. */
export function ModelField({ sessionKey, ...field }: ComponentProps<typeof Field> & { sessionKey: string }): ReactNode {
  const list = useId();
  return (
    <>
      <Field {...field} list={list} />
      <ModelList id={list} sessionKey={sessionKey} />
    </>
  );
}

const ModelList = memo(function ModelList({ id, sessionKey }: { id: string; sessionKey: string }): ReactNode {
  const { data: models = [] } = useApi("replayModels", { key: sessionKey });
  return (
    <datalist id={id}>
      {models.map(({ key, contextWindow }) => (
        <option key={key} value={key} label={`${formatTokens(contextWindow)} window`} />
      ))}
    </datalist>
  );
});
