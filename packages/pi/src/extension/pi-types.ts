import type { ContextEvent, ExtensionContext } from "@earendil-works/pi-coding-agent";

export type PiMessage = ContextEvent["messages"][number];

export type PiMessageOf<Role extends PiMessage["role"]> = Extract<PiMessage, { role: Role }>;

export type PiModel = NonNullable<ExtensionContext["model"]>;
