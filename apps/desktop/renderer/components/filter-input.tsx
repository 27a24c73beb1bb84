import { ListFilter } from "lucide-react";
import type { ReactNode } from "react";

interface FilterInputProps {
  label: string;
  placeholder?: string;
  value: string;
  onChange(value: string): void;
}

/** The field in a screen's header that narrows its list. */
export function FilterInput({ label, placeholder = label, value, onChange }: FilterInputProps): ReactNode {
  return (
    <label className="filter-input">
      <ListFilter />
      <input
        className="text-input"
        type="search"
        aria-label={label}
        placeholder={placeholder}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}
