import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button } from "../components/button.tsx";
import { Notice } from "../components/states.tsx";

interface TextFormProps {
  initial?: string;
  placeholder?: string;
  verb: string;
  /** If it throws, the text stays and the cause is shown. */
  save(text: string): Promise<unknown>;
  onClose(): void;
}

export function TextForm({ initial = "", placeholder, verb, save, onClose }: TextFormProps): ReactNode {
  const [text, setText] = useState(initial);
  const saving = useMutation({ mutationFn: () => save(text), onSuccess: onClose });
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), []);
  const isReady = text.trim() !== "" && !saving.isPending;
  return (
    <div className="memory-form">
      <textarea
        ref={field}
        aria-label="Text"
        placeholder={placeholder}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={({ key, metaKey, ctrlKey }) => {
          if (key === "Enter" && (metaKey || ctrlKey) && isReady) saving.mutate();
          if (key === "Escape") onClose();
        }}
      />
      {saving.error && <Notice tone="danger">{saving.error.message}</Notice>}
      <div className="memory-buttons">
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" aria-disabled={!isReady} onClick={() => saving.mutate()}>
          {verb}
        </Button>
      </div>
    </div>
  );
}
