'use strict';

// Runs once in each zone. Every clock change of a year is found, and tried from both sides.

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const YEARS = 68;
const FIELDS = ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'];
const DISTANCES = [0, 1, 1000, 15 * MINUTE, 30 * MINUTE, 60 * MINUTE, 90 * MINUTE, 300 * MINUTE, DAY / 2, DAY];

const localFields = (date) => FIELDS.map((field) => date[`get${field}`]());
const offsetAt = (time) => Date.UTC(...localFields(new Date(time))) - time;
// The locale data lacks the names of summer times that were given up long ago.
const withoutName = (text) => text.replace(/ \(.+\)$/, '');

function changesIn(year) {
  const changes = [];
  for (let start = Date.UTC(year); start < Date.UTC(year + 1); start += 5 * DAY) {
    let [before, after] = [start, start + 5 * DAY];
    if (offsetAt(before) === offsetAt(after)) continue;
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (offsetAt(middle) === offsetAt(start)) before = middle;
      else after = middle;
    }
    changes.push(after);
  }
  return changes;
}

/** What an instant reads as, and what each setter makes of it. */
function fromInstant(time) {
  const date = new Date(time);
  const set = FIELDS.flatMap((field) =>
    [-1, 0, 1].map((step) => new Date(time)[`set${field}`](date[`get${field}`]() + step)),
  );
  const texts = [date.toString(), date.toTimeString(), date.toDateString()].map(withoutName);
  return [localFields(date), date.getDay(), date.getTimezoneOffset(), texts, set, Date.parse(date.toString())];
}

/** The instant of a reading on the wall clock, which may be one that is skipped or repeated. */
function fromWallClock(reading) {
  const date = new Date(reading);
  const fields = FIELDS.map((field) => date[`getUTC${field}`]());
  const texts = [date.toISOString().slice(0, -1), date.toUTCString().slice(0, -4)];
  return [new Date(...fields).getTime(), texts.map(Date.parse)];
}

function around(change) {
  const offsets = [offsetAt(change - 1), offsetAt(change)];
  const times = DISTANCES.flatMap((distance) => [change - distance, change + distance]);
  const answers = times.map((time) => [fromInstant(time), offsets.map((offset) => fromWallClock(time + offset))]);
  const digest = require('crypto').createHash('sha1').update(JSON.stringify(answers)).digest('hex');
  return `${new Date(change).toISOString()} ${offsets.map((offset) => offset / 1000)} ${digest.slice(0, 8)}`;
}

module.exports = ({ check, checkEach, generate }) => {
  // The step has no factor in common with the number of years, so enough rounds meet them all.
  const years = generate(() => 0).map((_, round) => [1970 + ((round * 19) % YEARS)]);
  checkEach('changes in', years.slice(0, YEARS), (year) => [offsetAt(Date.UTC(year)), changesIn(year).map(around)]);
  checkEach('changes in', [[2400], [9999], [10_001], [275_759]], (year) => changesIn(year).map(around));
  checkEach('text', [[1962], [2024], [2041]], (year) => [0, 6].map((month) => String(new Date(year, month))));
  checkEach('Intl', [[1985], [2024]], (year) =>
    [0, 6].map((month) => new Date(year, month).toLocaleString('en-US', { timeZoneName: 'longOffset' })),
  );
  check(
    () => new Intl.DateTimeFormat().resolvedOptions().timeZone,
    () => [8.64e15, -8.64e15].map((time) => new Date(...localFields(new Date(time))).getTime()),
    () => [new Date(275760, 8, 14).getTime(), new Date(-271821, 3, 18).getTime(), new Date(2020, 1e20).getTime()],
    () => [new Date(2024, 2, 10, 5, 30), new Date('2024-11-03T03:00:00')].map(Number),
    () => new Date('2024-03-10T09:30:00Z').setMinutes(0),
    () => [new Date(Number.NaN).setFullYear(2020), new Date(Number.NaN).setHours(1), new Date(0).setYear(99)],
  );
};
