import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { type ReactNode, useMemo } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import { highlight } from "./highlight.ts";

export function Highlighted({ code, language }: { code: string; language: string }): ReactNode {
  return useMemo(() => {
    const tree = highlight(code, language);
    return tree ? toJsxRuntime(tree, { Fragment, jsx, jsxs }) : code;
  }, [code, language]);
}

export function CodeBlock({ code, language = "" }: { code: string; language?: string }): ReactNode {
  return (
    <pre className="code-block">
      <code>
        <Highlighted code={code} language={language} />
      </code>
    </pre>
  );
}
