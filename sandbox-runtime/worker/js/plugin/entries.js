// The ways into a plugin. Each gets the plugin's exports as `this`; the host checks each result.
'use strict';

const { notFound } = require('../bridge');
const contextWith = require('./context');

const { apply } = Reflect;
const { stringify } = JSON;
const toText = String;

/**
 * @param {unknown} value
 * @returns {any[]}
 */
const listOf = (value) => (Array.isArray(value) ? value : []);

/** @param {unknown} value */
const textOf = (value) => (typeof value === 'string' ? value : undefined);

/**
 * @param {string} kind
 * @param {any[]} list
 * @param {string} key
 * @param {string} wanted
 */
function find(kind, list, key, wanted) {
  for (let at = 0; at < list.length; at++) if (list[at]?.[key] === wanted) return list[at];
  const known = list.map((item) => `'${item?.[key]}'`).join(', ') || 'none';
  notFound(`${kind} '${wanted}' not found in the plugin, which has: ${known}`);
}

/**
 * Insomnia's editor saves some arguments as `b64::…::46b`, and a tag gets their text.
 * @param {unknown} argument
 */
function decoded(argument) {
  if (typeof argument !== 'string' || !argument.startsWith('b64::')) return argument;
  const base64 = /^b64::(.+)::46b$/.exec(argument)?.[1];
  if (base64 === undefined) return argument;
  const { codecs } = require('../builtins/buffer/codecs');
  return codecs.utf8.toText(codecs.base64.toBytes(base64));
}

/**
 * @param {unknown} hooks
 * @param {object} context
 */
async function runHooks(hooks, context) {
  for (const hook of listOf(hooks)) await hook(context);
}

/** @type {import('../operations').EntryFunctions} */
module.exports = {
  discover({ actionKinds }) {
    const tags = listOf(this?.templateTags).filter((tag) => typeof tag?.name === 'string');
    return stringify({
      tags: tags.map(({ name, displayName, description, args }) => ({
        name,
        displayName: textOf(displayName),
        description: textOf(description),
        args: listOf(args),
      })),
      requestHooks: listOf(this?.requestHooks).length,
      responseHooks: listOf(this?.responseHooks).length,
      actions: actionKinds.flatMap((kind) =>
        listOf(this?.[kind])
          .filter((action) => typeof action?.label === 'string')
          .map(({ label }) => ({ kind, label })),
      ),
      resident: typeof this?.activate === 'function',
    });
  },

  async tag({ context, name, args }) {
    const tag = find('Template tag', listOf(this?.templateTags), 'name', name);
    if (!tag) return;
    if (typeof tag.run !== 'function') throw new TypeError(`Template tag '${name}' has no run function`);
    for (let at = 0; at < args.length; at++) args[at] = decoded(args[at]);
    const result = await apply(tag.run, tag, [contextWith(context), ...args]);
    return result === null || result === undefined ? '' : toText(result);
  },

  async action({ context, kind, label, models }) {
    await find('Action', listOf(this?.[kind]), 'label', label)?.action(contextWith(context), models);
  },

  async requestHooks({ context: data, request }) {
    const { readRequest, writeRequest } = require('./request');
    const context = contextWith(data);
    context.request = { ...readRequest(request, data.variables), ...writeRequest(request) };
    await runHooks(this?.requestHooks, context);
    return stringify(request);
  },

  async responseHooks({ context: data, request, response, bytes }) {
    const body = { bytes, replaced: false };
    const context = contextWith(data);
    context.request = require('./request').readRequest(request, data.variables);
    context.response = require('./response')(response, body);
    await runHooks(this?.responseHooks, context);
    return body.replaced ? body.bytes : undefined;
  },

  async activate({ context, config }) {
    await require('./resident').activate(this, contextWith(context), config);
  },

  async deactivate() {
    await require('./resident').deactivate(this);
  },

  event({ name, payload }) {
    require('./resident').deliver(name, payload);
  },

  async evaluate() {
    return stringify(await this) ?? 'null';
  },

  async suite({ fileName }) {
    return stringify(await require('../builtins/test/runner').run(fileName));
  },
};
