'use strict';

// Where the lines break. The numbers are those that give Node's layout.

/** @typedef {import('./shape').Printer} Printer */

const SEPARATOR_WIDTH = 2;

/**
 * @param {string[]} entries
 * @param {{ base: string, prefix: string, isList?: boolean, value: any, height: number }} object
 *   `height` counts the levels of objects in its last entry.
 * @param {Printer} printer
 */
function layOut(entries, { base, prefix, isList, value, height }, printer) {
  const { compact, breakLength } = printer.options;
  const open = prefix + (isList ? '[' : '{');
  const close = isList ? ']' : '}';
  const lead = base && `${base} `;
  const margin = `\n${' '.repeat(printer.indent)}`;
  /** @param {number} start */
  const fits = (start) =>
    entries.reduce((sum, entry) => sum + printer.uncolored(entry).length + 1, start) <= breakLength &&
    !base.includes('\n');

  if (compact === true) {
    const head = open + (base && ` ${base}`);
    if (fits(0)) return `${head} ${entries.join(', ')} ${close}`;
    return `${head}${head.length === 1 ? ' ' : `${margin}  `}${entries.join(`,${margin}  `)} ${close}`;
  }

  let rows = entries;
  if (compact) {
    if (isList && entries.length > 6) rows = inColumns(entries, value, printer);
    const isFlat = height < compact && rows === entries && !entries.some((entry) => entry.includes('\n'));
    if (isFlat && fits(entries.length + printer.indent + open.length + base.length + 10)) {
      return `${lead}${open} ${entries.join(', ')} ${close}`;
    }
  }
  return `${lead}${open}${margin}  ${rows.join(`,${margin}  `)}${margin}${close}`;
}

/**
 * Sets many short items in a grid that is about as high as it is wide.
 * @param {string[]} entries @param {unknown[]} list @param {Printer} printer
 */
function inColumns(entries, list, { options, indent, maxItems, uncolored }) {
  const cells = entries.length > maxItems ? entries.slice(0, -1) : entries;
  const widths = cells.map((cell) => displayWidth(uncolored(cell)));
  const longest = widths.reduce((a, b) => Math.max(a, b), 0);
  const total = widths.reduce((sum, width) => sum + width + SEPARATOR_WIDTH, 0);
  const slot = longest + SEPARATOR_WIDTH;
  if (slot * 3 + indent >= options.breakLength || (total / slot <= 5 && longest > 6)) return entries;

  const biasedSlot = Math.max(slot - 3 - Math.sqrt(slot - total / entries.length), 1);
  const columns = Math.min(
    Math.round(Math.sqrt(2.5 * biasedSlot * cells.length) / biasedSlot),
    Math.floor((options.breakLength - indent) / slot),
    Number(options.compact) * 4,
    15,
  );
  if (columns <= 1) return entries;

  const columnWidths = new Array(columns).fill(0);
  for (const [index, width] of widths.entries()) {
    columnWidths[index % columns] = Math.max(columnWidths[index % columns], width);
  }
  const alignRight = entries.every((_, index) => typeof list[index] === 'number' || typeof list[index] === 'bigint');
  const rows = [];
  for (let start = 0; start < cells.length; start += columns) {
    const row = cells.slice(start, start + columns).map((cell, column, all) => {
      const padding = ' '.repeat(columnWidths[column] - widths[start + column]);
      const isLast = column === all.length - 1;
      if (alignRight) return padding + cell + (isLast ? '' : ', ');
      return isLast ? cell : `${cell}, ${padding}`;
    });
    rows.push(row.join(''));
  }
  return [...rows, ...entries.slice(cells.length)];
}

/** Terminal columns: two for East Asian characters and emoji, none for marks and controls. @param {string} text */
function displayWidth(text) {
  if (/^[ -~]*$/.test(text)) return text.length;
  const wide =
    /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\u{20000}-\u{3fffd}\p{Emoji_Presentation}]/gu;
  return [...text.replace(/[\p{Mn}\p{Me}\p{Cc}\p{Cf}]/gu, '').replace(wide, '..')].length;
}

module.exports = { displayWidth, layOut };
