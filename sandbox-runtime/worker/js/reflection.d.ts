// What only the engine knows of a value, from `engine/c/reflection.c`. Never hand these functions to a plugin.

/** The engine's name for an object's class, such as `Map Iterator` or `Proxy`. Empty for a primitive. */
export function classOf(value: unknown): string;
export function promiseState(promise: object): [state: 'pending' | 'fulfilled' | 'rejected', result: unknown];
/** Null once it is revoked. */
export function proxyParts(proxy: object): [target: object, handler: object] | null;
/** The enumerable string keys of a typed array, without its indexes. */
export function namedKeys(array: ArrayBufferView): string[];
/** What a weak collection holds, or an iterator of a Map or Set has left. Pairs are laid flat. */
export function peekEntries(source: object): [isPairs: boolean, ...items: unknown[]];
