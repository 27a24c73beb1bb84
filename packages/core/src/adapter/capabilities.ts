/** Each capability, with the version of it that this engine speaks. */
export const CAPABILITY_VERSIONS = {
  compaction: "compaction-v1",
  "provider-continuation": "provider-continuation-v1",
  embeddings: "embeddings-v1",
  "local-kv-reuse": "local-kv-runtime-port-v1",
} as const;

export type CapabilityId = keyof typeof CAPABILITY_VERSIONS;

export type CapabilityDeclaration = { supported: true; version: string } | { supported: false; reason: string };

export type CapabilityDeclarations = Record<CapabilityId, CapabilityDeclaration>;

export interface CapabilitySource {
  capabilityDeclarations(): CapabilityDeclarations;
}

/** `malformed` means that the reason is the engine's, as the adapter's own answer could not be used. */
export type Capability = { id: CapabilityId } & (
  | { supported: true; version: string }
  | { supported: false; reason: string; malformed?: true }
);

export function supported(id: CapabilityId): CapabilityDeclaration {
  return { supported: true, version: CAPABILITY_VERSIONS[id] };
}

/** Never throws: a declaration that is absent, malformed or of another version disables only itself. */
export function negotiateCapability(adapter: CapabilitySource, id: CapabilityId): Capability {
  const malformed = (reason: string): Capability => ({ id, supported: false, reason, malformed: true });
  let declared: Partial<Record<"supported" | "version" | "reason", unknown>> | undefined;
  try {
    declared = adapter.capabilityDeclarations()[id];
  } catch (error) {
    return malformed(`Its declaration could not be read: ${String(error)}`);
  }
  if (!declared) return malformed("The adapter does not declare it.");
  const { version, reason } = declared;
  if (declared.supported === false && typeof reason === "string" && reason.trim()) {
    return { id, supported: false, reason };
  }
  if (declared.supported !== true || typeof version !== "string") {
    return malformed("Its declaration needs a version if it is supported, and a reason if not.");
  }
  const spoken = CAPABILITY_VERSIONS[id];
  return version === spoken
    ? { id, supported: true, version }
    : { id, supported: false, reason: `The adapter offers ${version}, and the engine speaks ${spoken}.` };
}

export function negotiateCapabilities(adapter: CapabilitySource): Capability[] {
  return (Object.keys(CAPABILITY_VERSIONS) as CapabilityId[]).map((id) => negotiateCapability(adapter, id));
}
