import { create } from "zustand";

/** Whether the search palette is open. The sidebar's button and ⌘K open it. */
export const useSearchOpen = create<boolean>(() => false);

export function setSearchOpen(open: boolean): void {
  useSearchOpen.setState(open, true);
}
