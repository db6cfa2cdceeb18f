'use strict';

const { format, parse, SLASHED } = require('./legacy');

/** `url.resolve`: RFC 3986's resolution, where the base may itself be relative. @param {string} from @param {string} to */
function resolve(from, to) {
  const [base, target] = [parse(from, false, true), parse(to, false, true)];
  const keepsProtocol = !target.protocol || (target.protocol === base.protocol && SLASHED.test(target.protocol));
  if (!keepsProtocol) return format(target);
  const protocol = base.protocol;
  if (target.slashes) {
    const pathname = target.pathname ?? (target.host && SLASHED.test(protocol ?? '') ? '/' : '');
    return format({ ...target, protocol, pathname: target.protocol && pathname ? removeDots(pathname) : pathname });
  }
  const { hash } = target;
  if (!target.pathname && target.search) return format({ ...base, search: target.search, hash });
  if (!target.pathname)
    return format({ ...base, pathname: base.pathname && hash ? removeDots(base.pathname) : base.pathname, hash });
  const folder = (base.pathname ?? (base.host ? '/' : '')).replace(/(?<=^|\/)[^/]*$/, '');
  const pathname = removeDots(target.pathname[0] === '/' ? target.pathname : folder + target.pathname);
  return format({ ...base, pathname, search: target.search, hash });
}

/** A relative path keeps each '..' that climbs out of it. @param {string} path */
function removeDots(path) {
  const isAbsolute = path[0] === '/';
  const names = path.split('/').slice(Number(isAbsolute));
  /** @type {string[]} */
  const kept = [];
  for (const name of names) {
    if (name === '..' && kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (name === '..' ? !isAbsolute : name !== '.') kept.push(name);
  }
  if (names.at(-1) === '.' || names.at(-1) === '..') kept.push('');
  return (isAbsolute ? '/' : '') + kept.join('/') || '/';
}

module.exports = { resolve };
