'use strict';

const { read, readLocale } = require('./cldr');

const STYLES = ['full', 'long', 'medium', 'short'];

const quote = (text) => text.replace(/[a-z]+/gi, "'$&'");

function* dates(locale) {
  const calendar = readLocale('dates', locale, 'ca-gregorian').dates.calendars.gregorian;
  const byStyle = (patterns) => STYLES.map((style) => patterns[style]._value ?? patterns[style]);
  const { availableFormats, appendItems, intervalFormats } = calendar.dateTimeFormats;
  yield ['dateStyles', ...byStyle(calendar.dateFormats)];
  yield ['timeStyles', ...byStyle(calendar.timeFormats)];
  yield [
    'dateAtTime',
    ...STYLES.map((dateStyle) => dateTimeGlue(locale, { dateStyle }, { timeStyle: 'short' }, 'formatToParts')),
  ];
  const time = { hour: 'numeric', minute: 'numeric' };
  yield ['dateWithTimeRange', dateTimeGlue(locale, { year: 'numeric' }, time, 'formatRangeToParts')];
  for (const [key, width] of Object.entries({ 3: 'abbreviated', 4: 'narrow', 5: 'wide' })) {
    yield [`dayPeriod/${key}`, ...dayPeriods(locale, calendar.dayPeriods.format[width])];
  }
  yield ['rangeFallback', quote(intervalFormats.intervalFormatFallback)];
  for (const [skeleton, pattern] of Object.entries(availableFormats)) {
    if (/^[GyMLEcdBhHmsvz]+$/.test(skeleton)) yield [`skeleton/${skeleton}`, pattern];
  }
  for (const [skeleton, patterns] of Object.entries(intervalFormats)) {
    if (!/^[yMEdhHmv]+$/.test(skeleton)) continue;
    const labelled = Object.entries(patterns).filter(([field]) => field.length === 1);
    yield [`range/${skeleton}`, ...labelled.map((pair) => pair.join(' '))];
  }
  const { fields } = readLocale('dates', locale, 'dateFields').dates;
  const items = { G: 'Era', y: 'Year', M: 'Month', E: 'Day-Of-Week', d: 'Day', H: 'Hour', m: 'Minute', s: 'Second' };
  const appended = Object.entries({ ...items, v: 'Timezone' }).map(
    ([letter, item]) => `${letter} ${appendItems[item].replace('{2}', `'${fields[item.toLowerCase()]?.displayName}'`)}`,
  );
  yield ['append', ...appended];
}

/** What joins a date to its time. It is read from Node, since ICU does not inherit it as CLDR's packages do. */
function dateTimeGlue(locale, dateOptions, timeOptions, method) {
  const format = (options, method) =>
    new Intl.DateTimeFormat(locale, { calendar: 'gregory', timeZone: 'UTC', ...options })
      [method](0, 60_000)
      .map((part) => part.value)
      .join('');
  const both = format({ ...dateOptions, ...timeOptions }, method);
  return quote(both.replace(format(dateOptions, 'formatToParts'), '{1}').replace(format(timeOptions, method), '{0}'));
}

/** AM, PM and noon, then the name of each part of the day after the hour that it starts. */
function dayPeriods(locale, names) {
  const { dayPeriodRuleSet } = read('core/supplemental/dayPeriods').supplemental;
  const rules = dayPeriodRuleSet[locale] ?? dayPeriodRuleSet[locale.split('-')[0]] ?? {};
  const periods = Object.entries(rules).filter(([period, rule]) => rule._from && /\d/.test(period) && names[period]);
  const starts = periods.map(([period, rule]) => `${rule._from.slice(0, 2)} ${names[period]}`);
  return [names.am, names.pm, (rules.noon && names.noon) ?? '', ...starts.sort()];
}

module.exports = { dates };
