'use strict';

const reflection = require('../../../reflection');
const { enumerableKeys, isEnumerable, isIndex, keysBesideElements, unbox } = require('../../internal/kind');
const { counted, more, showBytes, showPrimitive } = require('./primitive');

/** @typedef {InstanceType<typeof import('../inspect').Printer>} Printer */

/**
 * The parts that an object is shown with: `base prefix{ items, keys }`.
 * @typedef {object} Shape
 * @property {string} label What stands for it past the depth limit.
 * @property {string} prefix
 * @property {(string | symbol)[]} keys
 * @property {string} [base] Text that stands alone when there are no keys, such as a date.
 * @property {string} [style] The colour of a base that stands alone.
 * @property {Record<string | symbol, PropertyDescriptor>} [extras] The properties of keys that the object lacks.
 * @property {boolean} [isList] Whether it has square brackets.
 * @property {(level: number) => string[]} [items]
 */

/** @param {any} value @param {string} kind @param {Printer} printer @returns {Shape} */
function shapeOf(value, kind, printer) {
  const name = constructorName(value);
  const ownTag = value[Symbol.toStringTag];
  const { showHidden } = printer.options;
  const isListed = (showHidden ? Object.hasOwn : isEnumerable)(value, Symbol.toStringTag);
  const tag = typeof ownTag === 'string' && ownTag && ownTag !== name && !isListed ? ` [${ownTag}]` : '';
  const title = (size = '') => (name === null ? `[${kind}${size}: null prototype]` : name + size) + tag;
  const label = title();
  const listKeys = kind === 'TypedArray' ? keysBesideElements : enumerableKeys;
  const { keys, extras } = showHidden
    ? require('./hidden').allProperties(value, kind, printer)
    : { keys: listKeys(value), extras: undefined };
  const plain = { label, keys, extras, prefix: `${label} ` };
  /** @param {string} base @param {string} [style] */
  const based = (base, style) => ({ ...plain, prefix: '', base, style });
  /** @param {number} size @param {(item: any, level: number) => string} show */
  const sized = (size, show) => ({
    ...plain,
    prefix: `${title(`(${size})`)} `,
    items: size
      ? (/** @type {number} */ level) => firstItems(value, size, printer, (item) => show(item, level))
      : undefined,
  });
  /** @param {unknown} item @param {number} level */
  const nested = (item, level) => printer.showNested(item, level);
  /** @param {any} pair @param {number} level */
  const keyed = ([key, item], level) => `${nested(key, level)} => ${nested(item, level)}`;

  switch (kind) {
    case 'Array':
      return {
        label,
        keys: keys.filter((key) => !isIndex(key)),
        prefix: label === 'Array' ? '' : `${title(`(${value.length})`)} `,
        isList: true,
        items: value.length ? (level) => arrayItems(value, keys.filter(isIndex), level, printer) : undefined,
      };
    case 'TypedArray':
      return { ...sized(value.length, nested), isList: true };
    case 'Set':
      return sized(value.size, nested);
    case 'Map':
      return sized(value.size, keyed);
    case 'Function':
      return based(functionBase(value), 'special');
    case 'RegExp':
      return based((label === kind ? '' : plain.prefix) + RegExp.prototype.toString.call(value), 'regexp');
    case 'Date':
      return based(
        (label === kind ? '' : plain.prefix) + (Number.isNaN(value.getTime()) ? 'Invalid Date' : value.toISOString()),
        'date',
      );
    case 'Error':
      return errorShape(value, based(printer.indented(errorBase(value, name))));
    case 'Boxed':
      return {
        ...based(boxedBase(value, name, printer), typeof unbox(value)),
        keys: keys.filter((key) => !isIndex(key)),
      };
    case 'ArrayBuffer':
    case 'SharedArrayBuffer': {
      if (value === printer.shownAsElements && keys.length === 0)
        return based(`${label} { byteLength: ${showPrimitive(value.byteLength, printer)} }`);
      const items = () => [
        `${printer.stylize('[Uint8Contents]', 'special')}: <${showBytes(new Uint8Array(value), printer.maxItems)}>`,
      ];
      return { ...plain, items, keys: ['byteLength', ...keys] };
    }
    case 'DataView':
      return { ...plain, keys: ['byteLength', 'byteOffset', 'buffer', ...keys] };
    case 'WeakMap':
    case 'WeakSet': {
      if (!showHidden) return { ...plain, items: () => [printer.stylize('<items unknown>', 'special')] };
      /** @param {number} level */
      const items = (level) => {
        const { isPairs, entries } = peek(value);
        return firstItems(entries, entries.length, printer, (item) => (isPairs ? keyed : nested)(item, level), true);
      };
      return { ...plain, items };
    }
    case 'Map Iterator':
    case 'Set Iterator': {
      const { isPairs, entries } = peek(value);
      /** @param {number} level */
      const items = (level) =>
        firstItems(entries, entries.length, printer, (item) =>
          isPairs ? printer.showPair(item, level) : nested(item, level),
        );
      return { ...plain, items, prefix: `[${isPairs ? kind.replace('Iterator', 'Entries') : kind}] ` };
    }
    case 'Promise':
      return { ...plain, items: (level) => [promiseState(value, level, printer)] };
    case 'Arguments':
      return { ...plain, label: 'Object', prefix: '[Arguments] ' };
    default:
      return label === 'Object' ? { ...plain, prefix: '' } : plain;
  }
}

/** @param {object} value @returns {string | null} Null for an object with no prototype. */
function constructorName(value) {
  for (let owner = value; owner !== null; owner = Object.getPrototypeOf(owner)) {
    const Class = Object.getOwnPropertyDescriptor(owner, 'constructor')?.value;
    if (
      typeof Class === 'function' &&
      Class.name &&
      Object.prototype.isPrototypeOf.call(Class.prototype ?? {}, value)
    ) {
      return String(Class.name);
    }
  }
  return Object.getPrototypeOf(value) === null ? null : 'Object <[Object: null prototype] {}>';
}

/** @param {Iterable<unknown>} items @param {number} size @param {Printer} printer @param {(item: any) => string} show */
function firstItems(items, size, printer, show, sorts = false) {
  const shown = [];
  for (const item of items) {
    if (shown.length >= printer.maxItems) break;
    shown.push(show(item));
  }
  if (sorts) shown.sort();
  if (shown.length < size) shown.push(more(size - shown.length, 'item'));
  return shown;
}

/** @param {unknown[]} array @param {PropertyKey[]} indices @param {number} level @param {Printer} printer */
function arrayItems(array, indices, level, printer) {
  const shown = [];
  let position = 0;
  let seen = 0;
  while (position < array.length && shown.length < printer.maxItems) {
    const next = Number(indices[seen] ?? array.length);
    if (next > position) {
      shown.push(printer.stylize(`<${counted(next - position, 'empty item')}>`, 'undefined'));
      position = next;
    } else {
      shown.push(printer.showSlot(array, Object.getOwnPropertyDescriptor(array, position++) ?? {}, level));
      seen++;
    }
  }
  if (position < array.length) shown.push(more(array.length - position, 'item'));
  return shown;
}

/** @param {object} source A weak collection, or an iterator of a Map or Set. */
function peek(source) {
  const [isPairs, ...items] = reflection.peekEntries(source);
  const entries = isPairs
    ? Array.from({ length: items.length / 2 }, (_, at) => items.slice(at * 2, at * 2 + 2))
    : items;
  return { isPairs, entries };
}

/** @param {Promise<unknown>} promise @param {number} level @param {Printer} printer */
function promiseState(promise, level, printer) {
  const [state, result] = reflection.promiseState(promise);
  if (state === 'fulfilled') return printer.showNested(result, level);
  const mark = printer.stylize(`<${state}>`, 'special');
  return state === 'pending' ? mark : `${mark} ${printer.showNested(result, level)}`;
}

/** @param {any} fn */
function functionBase(fn) {
  if (/^class\b(?!\s*\()/.test(Function.prototype.toString.call(fn))) {
    const parent = Object.getPrototypeOf(fn)?.name;
    return `[class ${(Object.hasOwn(fn, 'name') && fn.name) || '(anonymous)'}${parent ? ` extends ${parent}` : ''}]`;
  }
  return `[${fn[Symbol.toStringTag] ?? 'Function'}${fn.name ? `: ${fn.name}` : ' (anonymous)'}]`;
}

/** The stack, which also names the class if the error's name does not. @param {any} error @param {string | null} className */
function errorBase(error, className) {
  let text = error.stack ? String(error.stack) : Error.prototype.toString.call(error);
  const name = String(error.name);
  const isHeaded = text.startsWith(name) && /^(:|\n|$)/.test(text.slice(name.length));
  if (className && name.endsWith('Error') && className !== name && isHeaded) {
    text = text.replace(name, () => (className.includes(name) ? className : `${className} [${name}]`));
  }
  return text.includes('\n    at ') ? text : `[${text}]`;
}

/** @param {any} error @param {Shape} shape @returns {Shape} */
function errorShape(error, shape) {
  /** @param {string | symbol} key */
  const isInBase = (key) =>
    key === 'stack' || ((key === 'name' || key === 'message') && shape.base?.includes(error[key]));
  const keys = shape.keys.filter((key) => !isInBase(key));
  if ('cause' in error && !keys.includes('cause')) keys.push('cause');
  if (Array.isArray(error.errors) && !keys.includes('errors')) keys.push('errors');
  return { ...shape, keys };
}

/** @param {object} boxed @param {string | null} className @param {Printer} printer */
function boxedBase(boxed, className, printer) {
  const type = reflection.classOf(boxed);
  const subclass = className === type ? '' : ` (${className ?? 'null prototype'})`;
  return `[${type}${subclass}: ${printer.uncolored(showPrimitive(unbox(boxed), printer))}]`;
}

module.exports = { constructorName, shapeOf };
