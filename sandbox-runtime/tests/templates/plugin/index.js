// A plugin whose one tag shows exactly which arguments it got.
'use strict';

function show(value) {
  if (Array.isArray(value)) return `[${value.map(show)}]`;
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${key}:${show(value[key])}`)}}`;
}

exports.templateTags = [{ name: 't', run: (_context, ...args) => ` ${show(args)} ` }];
