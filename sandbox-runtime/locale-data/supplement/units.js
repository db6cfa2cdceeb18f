'use strict';

const { readLocale } = require('./cldr');

/** The units that ECMA-402 allows and ICU4X has no names for. */
const UNITS = `bit byte kilobit kilobyte megabit megabyte gigabit gigabyte terabit terabyte petabyte celsius fahrenheit
  degree percent kilometer-per-hour meter-per-second mile-per-hour mile-per-gallon liter-per-kilometer`.split(/\s+/);

/** The units that any other can be divided by. */
const DIVISORS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'];

function* units(locale) {
  const { units } = readLocale('units', locale, 'units');
  const simple = Intl.supportedValuesOf('unit');
  for (const width of ['long', 'short', 'narrow']) {
    const per = [];
    for (const [key, patterns] of Object.entries(units[width])) {
      const unit = key.slice(key.indexOf('-') + 1);
      if (DIVISORS.includes(unit)) per.push(`${unit} ${patterns.perUnitPattern}`);
      if (!UNITS.includes(unit) && !simple.includes(unit)) continue;
      const forms = Object.entries(patterns)
        .map(([name, pattern]) => [name.match(/^unitPattern-count-(\w+)$/)?.[1], pattern])
        .filter(
          ([plural, pattern]) => plural === 'other' || (plural && pattern !== patterns['unitPattern-count-other']),
        );
      yield [`unit/${width}-${unit}`, ...forms.map((pair) => pair.join(' '))];
    }
    yield [`per/${width}`, ...per];
  }
}

module.exports = { UNITS, units };
