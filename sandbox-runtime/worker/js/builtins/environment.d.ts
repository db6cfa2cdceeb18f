// What the sandbox has beyond the language, as far as its own JavaScript uses it.

declare class DOMException extends Error {
  constructor(message?: string, name?: string);
}

declare const console: typeof import('./web/console').console;
declare const performance: { now(): number };
declare function queueMicrotask(callback: () => void): void;
declare function setTimeout(callback: () => void, delay?: number): unknown;
declare function clearTimeout(timer: unknown): void;

interface ErrorConstructor {
  stackTraceLimit: number;
}
