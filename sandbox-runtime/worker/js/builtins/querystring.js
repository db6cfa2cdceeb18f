'use strict';

const native = require('../native');

const DEFAULT_MAX_KEYS = 1000;

/** @param {unknown} value */
function percentEncode(value) {
  const text = `${value}`;
  if (!text.isWellFormed()) throw require('./internal/errors').coded(URIError, 'ERR_INVALID_URI', 'URI malformed');
  return encodeURIComponent(text);
}

/** Malformed escapes stay, and malformed UTF-8 becomes U+FFFD. @param {string} text */
function percentDecode(text) {
  return native.decodeUtf8(native.percentDecode(`${text}`));
}

/** @param {unknown} value */
function primitiveText(value) {
  return ['string', 'bigint', 'boolean'].includes(typeof value) || Number.isFinite(value) ? String(value) : '';
}

/** @param {unknown} object @param {string} [separator] @param {string} [equals] @param {{ encodeURIComponent?: (text: string) => string }} [options] */
function stringify(object, separator, equals, options) {
  if (typeof object !== 'object' || object === null) return '';
  const encode = options?.encodeURIComponent ?? querystring.escape;
  const pairs = Object.entries(object).flatMap(([key, values]) =>
    (Array.isArray(values) ? values : [values]).map(
      (value) => encode(key) + (equals || '=') + encode(primitiveText(value)),
    ),
  );
  return pairs.join(separator || '&');
}

/**
 * @param {unknown} query @param {string} [separator] @param {string} [equals]
 * @param {{ maxKeys?: number, decodeURIComponent?: (text: string) => string }} [options]
 */
function parse(query, separator, equals, options) {
  /** @type {Record<string, string | string[]>} */
  const parsed = Object.create(null);
  if (typeof query !== 'string') return parsed;
  const decoder = options?.decodeURIComponent ?? querystring.unescape;
  /** @param {string} text */
  const decode = (text) => {
    const escaped = text.replaceAll('+', '%20');
    try {
      return text && decoder(escaped);
    } catch {
      return percentDecode(escaped);
    }
  };
  const maxKeys = options?.maxKeys ?? DEFAULT_MAX_KEYS;
  const sign = String(equals || '=');
  for (const pair of query.split(separator || '&', maxKeys > 0 && maxKeys < Infinity ? maxKeys : undefined)) {
    if (pair === '') continue;
    const at = pair.includes(sign) ? pair.indexOf(sign) : pair.length;
    const [key, value] = [decode(pair.slice(0, at)), decode(pair.slice(at + sign.length))];
    const earlier = parsed[key];
    if (Array.isArray(earlier)) earlier.push(value);
    else parsed[key] = earlier === undefined ? value : [earlier, value];
  }
  return parsed;
}

/** Replacing `escape` or `unescape` changes `stringify` or `parse`, as Node documents. */
const querystring = {
  decode: parse,
  encode: stringify,
  escape: percentEncode,
  parse,
  stringify,
  unescape: percentDecode,
};

module.exports = querystring;
