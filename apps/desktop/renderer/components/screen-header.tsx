import "./screen-header.css";
import type { ReactNode } from "react";

interface ScreenHeaderProps {
  /** Also names the window. */
  title: string;
  /** Facts about the subject, under the title. */
  details?: ReactNode;
  actions?: ReactNode;
  /** What the screen has to say, in a sentence. */
  answer: ReactNode;
}

export function ScreenHeader({ title, details, actions, answer }: ScreenHeaderProps): ReactNode {
  return (
    <header className="screen-header">
      <title>{`${title} – Plimsoll`}</title>
      <div className="screen-heading">
        <h1 className="truncate" title={title}>
          {title}
        </h1>
        {actions}
      </div>
      {details && <div className="screen-details">{details}</div>}
      <p className="screen-answer">{answer}</p>
    </header>
  );
}
