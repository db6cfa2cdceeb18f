'use strict';

const { isEnumerable, kindOf } = require('../internal/kind');
const { layOut } = require('./inspect/layout');
const { quote, showPrimitive } = require('./inspect/primitive');
const { constructorName, shapeOf } = require('./inspect/shape');

/** @typedef {typeof DEFAULTS} Options */

const CUSTOM = Symbol.for('nodejs.util.inspect.custom');

const DEFAULTS = {
  showHidden: false,
  /** @type {number | null} */
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  /** @type {number | null} */
  maxArrayLength: 100,
  /** @type {number | null} */
  maxStringLength: 10000,
  breakLength: 80,
  /** @type {number | boolean} */
  compact: 3,
  /** @type {boolean | ((a: string, b: string) => number)} */
  sorted: false,
  /** @type {boolean | 'get' | 'set'} */
  getters: false,
  numericSeparator: false,
};

/**
 * @param {unknown} value
 * @param {Partial<Options> | boolean} [options] A boolean is `showHidden`.
 * @param {number | null} [depth]
 * @returns {string}
 */
function inspect(value, options, depth = inspect.defaultOptions.depth) {
  const given = typeof options === 'boolean' ? { showHidden: options, depth } : options;
  return new Printer({ ...inspect.defaultOptions, ...given }).show(value, 0);
}
inspect.custom = CUSTOM;
inspect.defaultOptions = DEFAULTS;

/** One walk over a value. */
class Printer {
  /** @type {object[]} The objects around the one being shown. */
  ancestors = [];
  /** @type {Map<object, number>} The objects that something inside them refers to, numbered. */
  references = new Map();
  indent = 0;
  /** The level of the object that was opened last. */
  lastLevel = 0;

  /** @param {Options} options */
  constructor(options) {
    this.options = options;
    this.maxDepth = options.depth ?? Infinity;
    this.maxItems = Math.max(0, options.maxArrayLength ?? Infinity);
  }

  /** @param {any} value @param {number} level @returns {string} */
  show(value, level) {
    if (Object(value) !== value) return showPrimitive(value, this.options, this.indent);
    const custom = this.options.customInspect ? value[CUSTOM] : undefined;
    if (typeof custom === 'function' && custom !== inspect && value.constructor?.prototype !== value) {
      const depth = this.options.depth === null ? null : this.maxDepth - level;
      const shown = custom.call(value, depth, { ...this.options, depth, stylize: String }, inspect);
      if (shown !== value) return typeof shown === 'string' ? this.indented(shown) : this.show(shown, level);
    }
    if (!this.ancestors.includes(value)) return this.showObject(value, level);
    if (!this.references.has(value)) this.references.set(value, this.references.size + 1);
    return `[Circular *${this.references.get(value)}]`;
  }

  /** @param {object} value @param {number} level */
  showObject(value, level) {
    const kind = kindOf(value);
    const shape = shapeOf(value, kind, this);
    const { keys, items } = shape;
    if (keys.length === 0 && !items) return shape.base ?? `${shape.prefix}${shape.isList ? '[]' : '{}'}`;
    if (level > this.maxDepth) {
      const name = constructorName(value);
      return name === null ? `[${kind}: null prototype]` : `[${shape.label}]`;
    }

    this.ancestors.push(value);
    this.lastLevel = level;
    let entries = items?.(level + 1) ?? [];
    const itemCount = entries.length;
    for (const key of keys) entries.push(this.showProperty(value, key, level + 1));
    this.ancestors.pop();

    const { sorted } = this.options;
    if (sorted) {
      const fixed = shape.isList ? itemCount : 0;
      entries = [...entries.slice(0, fixed), ...entries.slice(fixed).sort(sorted === true ? undefined : sorted)];
    }
    const reference = this.references.has(value) ? `<ref *${this.references.get(value)}>` : '';
    const base = [reference, shape.base].filter(Boolean).join(' ');
    return layOut(entries, { ...shape, base, value, height: this.lastLevel - level }, this);
  }

  /** @param {any} owner @param {string | symbol} key @param {number} level */
  showProperty(owner, key, level) {
    let name = String(key);
    const isOwn = Object.hasOwn(owner, key);
    if (typeof key === 'symbol' || (isOwn && !isEnumerable(owner, key))) name = `[${name}]`;
    else if (key === '__proto__') name = "['__proto__']";
    else if (!/^[a-zA-Z_]\w*$/.test(key)) name = quote(key);
    const isTight = this.options.compact === true;
    const shown = this.showSlot(owner, key, level, isTight ? 3 : 2);
    const gap = isTight && shown.length > this.options.breakLength ? `\n${' '.repeat(this.indent + 3)}` : ' ';
    return `${name}:${gap}${shown}`;
  }

  /**
   * A property's value, or what kind of accessor it is.
   * @param {any} owner @param {PropertyKey} key @param {number} level
   */
  showSlot(owner, key, level, step = 2) {
    const { get, set, value } = Object.getOwnPropertyDescriptor(owner, key) ?? { value: owner[key] };
    if (!get) return set ? '[Setter]' : this.showNested(value, level, step);
    const label = set ? 'Getter/Setter' : 'Getter';
    const { getters } = this.options;
    if (getters !== true && getters !== (set ? 'set' : 'get')) return `[${label}]`;
    try {
      const got = get.call(owner);
      const shown = this.showNested(got, level);
      return typeof got === 'object' && got !== null ? `[${label}] ${shown}` : `[${label}: ${shown}]`;
    } catch (error) {
      return `[${label}: <Inspection threw (${/** @type {Error} */ (error).message})>]`;
    }
  }

  /** @param {unknown} value @param {number} level */
  showNested(value, level, step = 2) {
    this.indent += step;
    const shown = this.show(value, level);
    this.indent -= step;
    return shown;
  }

  /** @param {string} text */
  indented(text) {
    return text.replaceAll('\n', `\n${' '.repeat(this.indent)}`);
  }
}

module.exports = { inspect, Printer };
