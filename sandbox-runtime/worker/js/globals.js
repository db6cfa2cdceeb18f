'use strict';

/**
 * Each global that a built-in supplies, as its module and export. It loads on first use.
 * @type {Record<string, [string, string]>}
 */
module.exports = {
  AbortController: ['./builtins/web/abort', 'AbortController'],
  AbortSignal: ['./builtins/web/abort', 'AbortSignal'],
  atob: ['./builtins/web/base64', 'atob'],
  btoa: ['./builtins/web/base64', 'btoa'],
  Buffer: ['./builtins/buffer', 'Buffer'],
  console: ['./builtins/web/console', 'console'],
  crypto: ['./builtins/web/crypto', 'crypto'],
  CryptoKey: ['./builtins/web/crypto-key', 'CryptoKey'],
  CustomEvent: ['./builtins/web/event-target', 'CustomEvent'],
  Event: ['./builtins/web/event-target', 'Event'],
  EventTarget: ['./builtins/web/event-target', 'EventTarget'],
  structuredClone: ['./builtins/web/structured-clone', 'structuredClone'],
  TextDecoder: ['./builtins/web/text-encoding', 'TextDecoder'],
  TextEncoder: ['./builtins/web/text-encoding', 'TextEncoder'],
  URL: ['./builtins/web/url', 'URL'],
  URLSearchParams: ['./builtins/web/url-search-params', 'URLSearchParams'],
};
