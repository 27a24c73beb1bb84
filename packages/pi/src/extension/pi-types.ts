import type { ContextEvent } from "@earendil-works/pi-coding-agent";

export type PiMessage = ContextEvent["messages"][number];

export type PiMessageOf<Role extends PiMessage["role"]> = Extract<PiMessage, { role: Role }>;
