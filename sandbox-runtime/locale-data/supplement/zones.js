'use strict';

const { read, readLocale, supplemental } = require('./cldr');

/** Names that ICU takes for zones, though IANA does not. */
const LEGACY_ZONES = `ACT AET AGT ART AST BET BST CAT CNT CST CTT EAT ECT IET IST JST MIT NET NST PLT PNT PRT PST SST
  VST`.split(/\s+/);

/** The zones that Node calls by their country's full name, and ICU4X by another, as in "UK Time". */
const COUNTRY_ZONES = ['basjj', 'cccck', 'gblon', 'hkhkg', 'krsel', 'mmrgn', 'momfm', 'pnpcn', 'uaiev'];

const ZONES = read('bcp47/bcp47/timezone').keyword.u.tz;

/** Today's metazones, each with the id of the zone that stands for it. */
const LEADING_ZONES = supplemental('metaZones').metazones.flatMap(({ mapZone: { _other, _type, _territory } }) => {
  const periods = _type
    .split('/')
    .reduce((tree, name) => tree?.[name], supplemental('metaZones').metazoneInfo.timezone);
  if (_territory !== '001' || periods?.at(-1).usesMetazone._mzone !== _other) return [];
  return [[_other, Object.keys(ZONES).find((id) => ZONES[id]._alias?.split(' ').includes(_type))]];
});

function* zoneNames(locale) {
  const { gmtFormat, hourFormat } = readLocale('dates', locale, 'timeZoneNames').dates.timeZoneNames;
  if (locale !== 'und' && !locale.includes('-')) {
    yield ['zoneNames/missing', ...missingZoneNames(locale).filter((name) => !missingZoneNames('en').includes(name))];
  }
  const countries = new Intl.DisplayNames(locale, { type: 'region' });
  yield ['zoneNames/country', ...COUNTRY_ZONES.map((id) => `${id} ${countries.of(id.slice(0, 2).toUpperCase())}`)];
  const { region } = new Intl.Locale(locale).maximize();
  const regional = supplemental('metaZones').metazones.filter(({ mapZone }) => mapZone._territory === region);
  // The empty field keeps a region with no zones of its own from inheriting its language's.
  yield ['regionalLeadingZones', ...regional.map(({ mapZone }) => mapZone._type), ''];
  yield ['offset', gmtFormat, ...hourFormat.split(';')];
}

function* sharedZones() {
  const names = Object.values(ZONES).flatMap((zone) => zone._alias?.split(' ') ?? []);
  for (const timeZone of new Set([...names, ...LEGACY_ZONES])) {
    const name = nameInNode(timeZone);
    if (name !== timeZone) yield [`zoneAlias/${timeZone.toLowerCase()}`, name];
  }
  yield ['leadingZones', ...LEADING_ZONES.map(([, id]) => id)];
  yield ['zoneNames/missing', ...missingZoneNames('en')];
}

function nameInNode(timeZone) {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    return timeZone;
  }
}

/** ICU4X does not tell the long names that a locale lacks from those that it left out to save space. */
function missingZoneNames(locale) {
  const { metazone } = readLocale('dates', locale, 'timeZoneNames').dates.timeZoneNames;
  return LEADING_ZONES.flatMap(([name, id]) =>
    ['standard', 'daylight'].filter((kind) => !metazone[name]?.long?.[kind]).map((kind) => `${id}/${kind}`),
  );
}

module.exports = { sharedZones, zoneNames };
