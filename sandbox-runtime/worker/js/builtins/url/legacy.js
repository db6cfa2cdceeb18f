'use strict';

// `url.parse` and `url.format`, which predate the URL standard and which many plugins still call.

const native = require('../../native');
const { checkType, coded, invalidType } = require('../internal/errors');
const querystring = require('../querystring');

/** The protocols that always have '//' and a host. */
const SLASHED = /^(https?|ftp|gopher|file|wss?):?$/;
const UNSAFE = /[\t\n\r "'<>\\^`{|}]/g;

/** @param {string} character */
const percentEncoded = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

class Url {
  /** @type {string | null} */ protocol = null;
  /** @type {boolean | null} */ slashes = null;
  /** @type {string | null} */ auth = null;
  /** @type {string | null} */ host = null;
  /** @type {string | null} */ port = null;
  /** @type {string | null} */ hostname = null;
  /** @type {string | null} */ hash = null;
  /** @type {string | null} */ search = null;
  /** @type {string | object | null} */ query = null;
  /** @type {string | null} */ pathname = null;
  /** @type {string | null} */ path = null;
  /** @type {string | null} */ href = null;

  format() {
    return format(this);
  }
}

/** @param {string | Url} input */
function parse(input, parsesQuery = false, slashesDenoteHost = false) {
  if (input instanceof Url) return input;
  checkType(input, 'url', 'string');
  const url = new Url();
  const trimmed = input.slice(
    input.search(/[^\0- \xa0\ufeff]|$/),
    input.search(/(?<![\0- \xa0\ufeff])[\0- \xa0\ufeff]*$/),
  );
  let rest = trimmed.replace(/^[^?#]*/, (head) => head.replaceAll('\\', '/'));

  // Node leaves a plain path as it is, with nothing escaped.
  const isPlainPath = !slashesDenoteHost && !/^[^?]*@|#/.test(rest) && /^\/(?!\/\/)\S*$/.test(rest);
  if (!isPlainPath) {
    const protocol = /^[a-z\d.+-]+:/i.exec(rest)?.[0] ?? '';
    url.protocol = protocol.toLowerCase() || null;
    rest = rest.slice(protocol.length);
    if (url.protocol !== 'javascript:') {
      if (rest.startsWith('//') && (slashesDenoteHost || protocol || /^\/\/[^@/]+@[^@/]/.test(rest)))
        url.slashes = true;
      if (url.slashes || (protocol && !SLASHED.test(protocol)))
        rest = takeHost(url, rest.slice(url.slashes ? 2 : 0), input);
      rest = rest.replace(UNSAFE, percentEncoded);
    }
  }

  const [, pathname, search, hash] = /** @type {RegExpExecArray} */ (/^([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(rest));
  url.hash = hash ?? null;
  url.search = search ?? null;
  url.query = parsesQuery ? querystring.parse(search?.slice(1)) : (search?.slice(1) ?? null);
  url.pathname = pathname || (url.hostname && SLASHED.test(url.protocol ?? '') ? '/' : null);
  url.path = (url.pathname ?? '') + (search ?? '') || null;
  url.href = format(url);
  return url;
}

/** Fills in the credentials, host and port. @param {Url} url @param {string} text @param {string} input @returns {string} What follows them. */
function takeHost(url, text, input) {
  const end = text.search(/[/?#]|$/);
  const authority = text.slice(0, end).replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  const [host] = authority.slice(at + 1).split(/[ "%';<>\\^`{|}]/, 1);
  let rest = authority.slice(at + 1 + host.length) + text.slice(end);

  const port = /:\d*$/.exec(host)?.[0] ?? '';
  url.port = port.slice(1) || null;
  let hostname = host.slice(0, host.length - port.length).toLowerCase();
  const isIpv6 = hostname.startsWith('[') && hostname.endsWith(']');
  if (!isIpv6 && hostname.includes(':')) {
    rest = `/${host.slice(host.indexOf(':'), hostname.length)}${rest}`;
    [hostname] = hostname.split(':', 1);
  }
  if (hostname.length > 255) hostname = '';
  const ascii = /[^\0-\x7f]/.test(hostname) ? native.domainToAscii(hostname) : hostname;
  if (hostname && (!ascii || (!isIpv6 && /[\0[\]]/.test(ascii)))) {
    throw Object.assign(coded(TypeError, 'ERR_INVALID_URL', 'Invalid URL'), { input });
  }
  url.host = ascii + (url.port ? `:${url.port}` : '');
  url.hostname = isIpv6 ? ascii.slice(1, -1) : ascii;
  return isIpv6 && rest[0] !== '/' ? `/${rest}` : rest;
}

/** @param {any} url @returns {string} */
function format(url) {
  if (typeof url === 'string') return format(parse(url));
  if (typeof url !== 'object' || url === null) throw invalidType('urlObject', 'one of type object or string', url);
  const protocol = url.protocol ? url.protocol.replace(/:?$/, ':') : '';
  const hostname = /^[^[].*:|^:/.test(url.hostname ?? '') ? `[${url.hostname}]` : url.hostname;
  let host = url.host || (hostname ? hostname + (url.port ? `:${url.port}` : '') : '');
  if (host && url.auth) host = `${encodeURIComponent(url.auth).replaceAll('%3A', ':')}@${host}`;

  let pathname = (url.pathname || '').replace(/[#?]/g, percentEncoded);
  if (url.slashes || (host && SLASHED.test(protocol))) {
    host = `//${host}`;
    pathname = pathname.replace(/^(?=[^/])/, '/');
  } else if (protocol === 'file:') host = '//';

  /** @param {string} mark @param {string | null} [part] */
  const marked = (mark, part) => (!part || part[0] === mark ? part || '' : mark + part);
  const search = marked('?', url.search || querystring.stringify(url.query)).replaceAll('#', '%23');
  return protocol + host + pathname + search + marked('#', url.hash);
}

module.exports = { format, parse, SLASHED, Url };
