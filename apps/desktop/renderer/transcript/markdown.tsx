import "./prose.css";
import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components, type ExtraProps, type Options } from "react-markdown";
import remarkGfm from "remark-gfm";
import { CodeBlock } from "./code.tsx";

/** The parser is quadratic on some input and recurses on nested blocks, so past these limits text is shown plain. */
const MAX_CHARACTERS = 20_000;
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){20}|[*_[~]{100}/m;

const WIDE_TABLE = /^(?:[^|\n]*\|){50}/m;
const MAX_MARKERS_IN_BLOCK = 1000;

function isTooCostly(text: string): boolean {
  if (text.length > MAX_CHARACTERS || DEEP_NESTING.test(text) || WIDE_TABLE.test(text)) return true;
  return text.split("\n\n").some((block) => block.split(/[*_~\]]/).length > MAX_MARKERS_IN_BLOCK);
}

/** Only addresses on the web. A relative one would point into the inspector itself. */
function webAddress(url: string): string | undefined {
  return /^https?:\/\//i.test(url) ? url : undefined;
}

function FencedCode({ node }: ExtraProps): ReactNode {
  const code = node?.children[0];
  if (code?.type !== "element") return null;
  const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
  const language = String(code.properties.className ?? "").replace("language-", "");
  return <CodeBlock code={text.replace(/\n$/, "")} language={language} />;
}

/** A message's headings are not the page's, so they stay out of its outline. */
function Heading({ node, children }: ExtraProps & { children?: ReactNode }): ReactNode {
  return (
    <p className="markdown-heading" data-level={node?.tagName}>
      {children}
    </p>
  );
}

const COMPONENTS: Components = {
  a: ({ href, children }) =>
    href ? (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      children
    ),
  // Fetching an image would tell its server that the session was read, and could carry text out in the address.
  img: ({ alt, src }) => (
    <span className="markdown-image" title={src}>
      Image not loaded{alt && `: ${alt}`}
    </span>
  ),
  input: ({ checked }) => (checked ? "☑" : "☐"),
  pre: FencedCode,
  h1: Heading,
  h2: Heading,
  h3: Heading,
  h4: Heading,
  h5: Heading,
  h6: Heading,
};

const PLUGINS = [remarkGfm];

interface MarkdownProps {
  text: string;
  /** Run over the parsed text, to mark parts of it. */
  plugins?: Options["rehypePlugins"];
}

/** Untrusted Markdown. HTML in it is shown as the text that it is. */
export const Markdown = memo(function Markdown({ text, plugins }: MarkdownProps): ReactNode {
  if (isTooCostly(text)) return <div className="plain-text">{text}</div>;
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={PLUGINS} rehypePlugins={plugins} components={COMPONENTS} urlTransform={webAddress}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
