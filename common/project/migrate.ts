/** From a project of any version to one of today's that gives the same results. */
import { PROJECT_VERSION, storedProjectSchema, type Project } from './schema.js';

export const anyProjectSchema = storedProjectSchema.transform(({ version, ...project }): Project => {
  if (version === PROJECT_VERSION) return { ...project, version };
  // Version 1 knew no axes: where no page was named, it took the first.
  const { input } = project;
  return {
    ...project,
    version: PROJECT_VERSION,
    ...(input && { input: { ...input, page: input.page ?? 0 } }),
    firstPage: true,
  };
});
