/** The words and limits of a request that the host needs. They stand apart from the schemas, so that it need not load zod. */
export const MAX_SOURCE_LENGTH = 8 << 20;

/** A compiler gets at least this long, however short the kernel's deadline. */
export const BUILD_SECONDS = 60;

export const ROUNDINGS = ['exact', 'local', 'opencv'] as const;

/** Bindings refer to a step by its name, so it is spelt like one of C's. */
export const STEP_NAME = /^[\p{L}_][\p{L}\d_]*$/u;

/** The name of the output that a probe adds. Further ones end in 2, 3 and so on. */
export const PROBE_OUTPUT = 'probe';

export const probesOf = <Probe>({ probe = [] }: { probe?: Probe | Probe[] }): Probe[] => [probe].flat() as Probe[];
