/** The privileged half of the worker, in `src/worker/bridge.rs`. Never hand it to a plugin. */

type Plain = undefined | null | boolean | number | string | Uint8Array;

export interface Settings {
  /** The id of the plugin's main file. */
  main: string;
  /** The paths under `context` of the granted host calls. */
  methods: string[];
  /** Paths, with their capability, to report when the plugin reaches for them. */
  withheld: [string, string][];
  eval: boolean;
  /** Whether the plugin can reach a library that may not generate code. */
  hasStaticLibrary: boolean;
  dynamicBundles: string[];
  timerLimit: number;
  platform: string;
  arch: string;
  appVersion: string;
}

export const settings: Settings;

/** The id of the module that `parent` gets for `specifier`. Throws when it gets none. */
export function resolve(specifier: string, parent: string): string;
/** A module's wrapper function, or the text of a JSON file. */
export function compile(id: string): ((...args: unknown[]) => unknown) | string;
/** Throws unless the calling file may generate code. */
export function checkCodeGeneration(): void;

/** A count of the things that must not be frozen into the heap image. */
export function effects(): number;
export function noteEffect(): void;
/** Asks for a module to be loaded into the heap image. */
export function preload(id: string): void;

export function random(): number;
export function now(): number;
/** Milliseconds since the call began. */
export function elapsed(): number;
/** When the next timer is due, on the clock of `elapsed`. */
export function wakeAt(milliseconds: number): void;
export function tooManyTimers(): never;

/** Arguments come in pairs: whether the value is JSON, and the value. Returns the reply's id. */
export function callHost(path: string, ...args: Plain[]): number;
export function reach(capability: string): void;
export function emit(name: string, json: string): void;

export function finish(result?: Plain): void;
export function fail(name: string, message: string, stack?: Plain, code?: Plain, moduleName?: Plain): void;
export function notFound(message: string): void;
