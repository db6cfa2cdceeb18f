'use strict';

const { enumerableKeys, isIndex, keysBesideElements, unbox } = require('../../internal/kind');
const { counted, more, showBytes, showPrimitive } = require('./primitive');

/** @typedef {InstanceType<typeof import('../inspect').Printer>} Printer */

/**
 * The parts that an object is shown with: `base prefix{ items, keys }`.
 * @typedef {object} Shape
 * @property {string} label What stands for it past the depth limit.
 * @property {string} prefix
 * @property {(string | symbol)[]} keys
 * @property {string} [base] Text that stands alone when there are no keys, such as a date.
 * @property {boolean} [isList] Whether it has square brackets.
 * @property {(level: number) => string[]} [items]
 */

/** @param {any} value @param {string} kind @param {Printer} printer @returns {Shape} */
function shapeOf(value, kind, printer) {
  const name = constructorName(value);
  const ownTag = value[Symbol.toStringTag];
  const isListed = Object.prototype.propertyIsEnumerable.call(value, Symbol.toStringTag);
  const tag = typeof ownTag === 'string' && ownTag && ownTag !== name && !isListed ? ` [${ownTag}]` : '';
  const title = (size = '') => (name === null ? `[${kind}${size}: null prototype]` : name + size) + tag;
  const label = title();
  const listKeys = printer.options.showHidden ? Reflect.ownKeys : enumerableKeys;
  const keys = kind === 'TypedArray' ? keysBesideElements(value) : listKeys(value);
  const plain = { label, keys, prefix: `${label} ` };
  /** @param {string} base */
  const based = (base) => ({ label, keys, prefix: '', base });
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
      return sized(value.size, ([key, item], level) => `${nested(key, level)} => ${nested(item, level)}`);
    case 'Function':
      return based(functionBase(value));
    case 'RegExp':
      return based((label === kind ? '' : plain.prefix) + RegExp.prototype.toString.call(value));
    case 'Date':
      return based(
        (label === kind ? '' : plain.prefix) + (Number.isNaN(value.getTime()) ? 'Invalid Date' : value.toISOString()),
      );
    case 'Error':
      return errorShape(value, based(printer.indented(errorBase(value, name))));
    case 'Boxed':
      return { ...based(boxedBase(value, name, printer)), keys: keys.filter((key) => !isIndex(key)) };
    case 'ArrayBuffer':
    case 'SharedArrayBuffer': {
      const items = () => [`[Uint8Contents]: <${showBytes(new Uint8Array(value), printer.maxItems)}>`];
      return { ...plain, items, keys: ['byteLength', ...keys] };
    }
    case 'DataView':
      return { ...plain, keys: ['byteLength', 'byteOffset', 'buffer', ...keys] };
    case 'WeakMap':
    case 'WeakSet':
      return { ...plain, items: () => ['<items unknown>'] };
    case 'Promise':
      return { ...plain, items: () => ['<state unknown>'] };
    default:
      if (Object.prototype.toString.call(value) === '[object Arguments]') return { ...plain, prefix: '[Arguments] ' };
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
function firstItems(items, size, printer, show) {
  const shown = [];
  for (const item of items) {
    if (shown.length >= printer.maxItems) break;
    shown.push(show(item));
  }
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
      shown.push(`<${counted(next - position, 'empty item')}>`);
      position = next;
    } else {
      shown.push(printer.showSlot(array, position++, level));
      seen++;
    }
  }
  if (position < array.length) shown.push(more(array.length - position, 'item'));
  return shown;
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
  const type = Object.prototype.toString.call(boxed).slice(8, -1);
  const subclass = className === type ? '' : ` (${className ?? 'null prototype'})`;
  return `[${type}${subclass}: ${showPrimitive(unbox(boxed), printer.options, printer.indent)}]`;
}

module.exports = { constructorName, shapeOf };
