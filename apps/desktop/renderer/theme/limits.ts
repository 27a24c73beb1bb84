/** A budget's limits, from the lowest, as every screen names and colours them. */
export const LIMITS = [
  { name: "target", label: "Target", color: "--success", meaning: "A fold adds nothing optional beyond this" },
  { name: "soft", label: "Soft limit", color: "--warning", meaning: "Above this a request is folded" },
  {
    name: "hard",
    label: "Hard limit",
    color: "--danger",
    meaning: "Only your own message can take a request past this",
  },
] as const;
