'use strict';

/** The units that ECMA-402 allows. */
const UNITS = `acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram
  hectare hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile mile-scandinavian
  milliliter millimeter millisecond minute month nanosecond ounce percent petabyte pound second stone terabit terabyte
  week yard year`.split(/\s+/);

/** One of them, or two with `-per-` between. @param {string} unit */
function isUnit(unit) {
  const simple = unit.split('-per-');
  return simple.length <= 2 && simple.every((name) => UNITS.includes(name));
}

module.exports = { UNITS, isUnit };
