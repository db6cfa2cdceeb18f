'use strict';

const { classOf, proxyParts } = require('../../reflection');
const { defineLazy } = require('../internal/interface');
const { kindOf } = require('../internal/kind');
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
 * @param {number | null} [depth] @param {boolean} [colors]
 * @returns {string}
 */
function inspect(value, options, depth = DEFAULTS.depth, colors = DEFAULTS.colors) {
  const given = typeof options === 'boolean' ? { showHidden: options } : options;
  return new Printer({ ...DEFAULTS, depth, colors, ...given }).show(value, 0);
}
inspect.custom = CUSTOM;
Object.defineProperty(inspect, 'defaultOptions', {
  get: () => DEFAULTS,
  set: (options) => Object.assign(DEFAULTS, options),
});
defineLazy(inspect, 'colors', () => palette().colors);
defineLazy(inspect, 'styles', () => palette().styles);

const palette = () => require('./inspect/colors');

/** One walk over a value. */
class Printer {
  /** @type {object[]} The objects around the one being shown. */
  ancestors = [];
  /** @type {Map<object, number>} The objects that something inside them refers to, numbered. */
  references = new Map();
  /** @type {unknown} The buffer of the typed array being shown, whose bytes need no second showing. */
  shownAsElements;
  indent = 0;
  /** The level of the object that was opened last. */
  lastLevel = 0;

  /** @param {Options} options */
  constructor(options) {
    this.options = options;
    /** @type {(text: string, style: string) => string} */
    this.stylize = options.colors ? palette().stylize : (text) => text;
    /** @type {(text: string) => string} */
    this.uncolored = options.colors ? palette().withoutColors : (text) => text;
    this.maxDepth = options.depth ?? Infinity;
    this.maxItems = Math.max(0, options.maxArrayLength ?? Infinity);
  }

  /** @param {any} given @param {number} level @returns {string} */
  show(given, level) {
    if (Object(given) !== given) return showPrimitive(given, this);
    let value = given;
    if (classOf(given) === 'Proxy') {
      const parts = proxyParts(given);
      if (!parts) return this.stylize('<Revoked Proxy>', 'special');
      if (this.options.showProxy)
        return level > this.maxDepth
          ? this.stylize('Proxy [Array]', 'special')
          : this.showPair(parts, level + 1, 'Proxy ');
      [value] = parts;
    }
    const custom = this.options.customInspect ? value[CUSTOM] : undefined;
    if (typeof custom === 'function' && custom !== inspect && given.constructor?.prototype !== given) {
      const depth = this.options.depth === null ? null : this.maxDepth - level;
      const options = { ...this.options, stylize: this.stylize };
      const shown = custom.call(given, depth, options, inspect);
      if (shown !== given) return Object(shown) === shown ? this.show(shown, level) : this.indented(`${shown}`);
    }
    if (!this.ancestors.includes(value)) return this.showObject(value, level);
    if (!this.references.has(value)) this.references.set(value, this.references.size + 1);
    return this.stylize(`[Circular *${this.references.get(value)}]`, 'special');
  }

  /** Two values in brackets, which are no level of their own. @param {unknown[]} pair @param {number} level */
  showPair(pair, level, prefix = '') {
    const entries = pair.map((item) => this.showNested(item, level));
    return layOut(entries, { base: '', prefix, isList: true, value: pair, height: this.lastLevel - level }, this);
  }

  /** @param {object} value @param {number} level */
  showObject(value, level) {
    const kind = kindOf(value);
    const shape = shapeOf(value, kind, this);
    const { keys, items } = shape;
    const showsInherited = this.options.showHidden && level <= this.maxDepth;
    const inherited = showsInherited ? require('./inspect/hidden').inheritedProperties(value) : new Map();
    if (keys.length === 0 && inherited.size === 0 && !items) {
      return shape.base ? this.stylize(shape.base, shape.style ?? '') : `${shape.prefix}${shape.isList ? '[]' : '{}'}`;
    }
    if (level > this.maxDepth) {
      if (kind === 'RegExp') return this.stylize(shape.base ?? '', 'regexp');
      const name = constructorName(value);
      return this.stylize(name === null ? `[${kind}: null prototype]` : `[${shape.label}]`, 'special');
    }

    this.ancestors.push(value);
    this.lastLevel = level;
    let entries = items?.(level + 1) ?? [];
    const itemCount = entries.length;
    for (const key of keys) entries.push(this.showProperty(value, key, level + 1, shape.extras?.[key]));
    for (const [key, property] of inherited) {
      const shown = this.showProperty(value, key, level + 1, property);
      entries.push(this.options.colors ? palette().paint(shown, 'dim') : shown);
    }
    this.ancestors.pop();
    if (kind === 'TypedArray') this.shownAsElements = undefined;

    const { sorted } = this.options;
    if (sorted) {
      const fixed = shape.isList ? itemCount : 0;
      entries = [...entries.slice(0, fixed), ...entries.slice(fixed).sort(sorted === true ? undefined : sorted)];
    }
    const reference = this.references.has(value) ? this.stylize(`<ref *${this.references.get(value)}>`, 'special') : '';
    const base = [reference, shape.base].filter(Boolean).join(' ');
    return layOut(entries, { ...shape, base, value, height: this.lastLevel - level }, this);
  }

  /** @param {any} owner @param {string | symbol} key @param {number} level @param {PropertyDescriptor} [property] */
  showProperty(owner, key, level, property = propertyOf(owner, key)) {
    let name = String(key);
    if (typeof key === 'symbol') name = `[${this.stylize(name, 'symbol')}]`;
    else if (key === '__proto__') name = "['__proto__']";
    else if (!property.enumerable) name = `[${name}]`;
    else if (!/^[a-zA-Z_]\w*$/.test(key)) name = this.stylize(quote(key), 'string');
    const isTight = this.options.compact === true;
    const shown = this.showSlot(owner, property, level, isTight ? 3 : 2);
    const isLong = isTight && this.uncolored(shown).length > this.options.breakLength;
    return `${name}:${isLong ? `\n${' '.repeat(this.indent + 3)}` : ' '}${shown}`;
  }

  /**
   * A property's value, or what kind of accessor it is.
   * @param {any} owner @param {PropertyDescriptor} property @param {number} level
   */
  showSlot(owner, { get, set, value }, level, step = 2) {
    /** @param {string} text */
    const special = (text) => this.stylize(text, 'special');
    if (!get) return set ? special('[Setter]') : this.showNested(value, level, step);
    const label = set ? 'Getter/Setter' : 'Getter';
    const { getters } = this.options;
    if (getters !== true && getters !== (set ? 'set' : 'get')) return special(`[${label}]`);
    let got;
    try {
      got = get.call(owner);
    } catch (error) {
      return `${special(`[${label}:`)} <Inspection threw (${/** @type {Error} */ (error).message})>${special(']')}`;
    }
    const shown = this.showNested(got, level);
    if (typeof got === 'object' && got !== null) return `${special(`[${label}]`)} ${shown}`;
    return `${special(`[${label}:`)} ${shown}${special(']')}`;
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

/** @param {any} owner @param {string | symbol} key @returns {PropertyDescriptor} */
function propertyOf(owner, key) {
  return Object.getOwnPropertyDescriptor(owner, key) ?? { value: owner[key], enumerable: true };
}

module.exports = { inspect, Printer };
