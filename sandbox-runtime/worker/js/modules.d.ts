/** The loader of `loader.js`, for the runtime's own scripts. Ids are those of `bridge.resolve`. */

// biome-ignore lint/suspicious/noExplicitAny: a module may export anything
export function load(id: string): any;
