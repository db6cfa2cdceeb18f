'use strict';

// An error's stack, and what a failed call says.

const heading = (error) => error.stack.split('\n    at ')[0];

function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
}

class Named extends Error {
  constructor(message) {
    super(message);
    this.name = 'Named';
  }
}

class Computed extends Error {
  #reasons = ['a', 'b'];
  get message() {
    return this.#reasons.join();
  }
}

class Holder {
  #secret = 1;
  callPrivate() {
    this.#secret();
  }
  callOwn() {
    this.absent();
  }
}

function sitesOf(work) {
  const { prepareStackTrace } = Error;
  Error.prepareStackTrace = (_, sites) => sites;
  const sites = work().stack;
  Error.prepareStackTrace = prepareStackTrace;
  return sites;
}

module.exports = ({ check }) => {
  check(
    () => [new Error('a'), new TypeError(), new Named('two\nlines'), new Computed()].map(heading),
    () => Promise.any([Promise.reject(1)]).catch(heading),
    () => heading(new DOMException('a', 'AbortError')),
    () => heading(Object.assign(new Error('a'), { message: 'before the first read' })),
    () => [new Error('a')].map((error) => error.stack && heading(Object.assign(error, { message: 'after it' }))),
    () => heading(thrownBy(() => null.a)).split(':')[0],
    () => /^Error: a(\n {4}at .+)+$/.test(new Error('a').stack),
    () => [new AggregateError([], 'a', { cause: 1 }), thrownBy(() => null.a)].map(Object.getOwnPropertyNames),
    () =>
      ['text', undefined].map((stack) =>
        Object.getOwnPropertyDescriptor(Object.assign(new Error(), { stack }), 'stack'),
      ),
    () => [heading(Object.create(new Error('inherited'))), heading(Object.freeze(new Error('frozen')))],
    () => [heading(new Proxy(new Error('a'), {})), 'stack' in Error.prototype],
    () => Object.keys(Object.assign(Object.create(new Error()), { stack: 'own' })),
    () =>
      [{}, { name: 'A', message: 'b' }, new Named('c')].map((target) => {
        Error.captureStackTrace(target);
        return [heading(target), Object.keys(target)];
      }),
    () =>
      thrownBy(() => {
        const error = new Error();
        delete error.stack;
        throw error;
      }).stack,
    () => [String(Math.max), String(Object), String(heading.bind()), String(new Proxy(heading, {}))],
  );

  const api = { inner: {}, list: [1], make: () => ({}), arrow: () => {} };
  const [key, absent, yes] = ['key', undefined, true];
  check(
    () => absent(),
    () => api(),
    () => api.createSign('sha256'),
    () => api.inner.absent(1, 2, 3, 4, 5),
    () => api.list.length(),
    () => api.list[0](),
    () => api[key](),
    () => api[api.list[0]](),
    () => api['a b'](),
    () => api.make().absent(),
    () => api.make()(),
    () => 'text'.absent(),
    () => Math.absent(),
    () => require('path').absent(),
    () => api.absent`text`,
    () => api.absent(yes ? api.make() : 0, (yes && key) || 1, api?.inner?.a, absent ?? [{ key }], () => 1),
    async () => api.absent(await key),
    () => [
      ...(function* () {
        api.absent(yield 1);
      })(),
    ],
    () => api.list.map((parameter) => parameter()),
    () => {
      for (const local of api.list) if (yes) local();
    },
    () => new Holder().callOwn(),
    () => new Holder().callPrivate(),
    () => new absent(),
    () => new api.Absent(1),
    () => new api.inner(),
    () => new api.arrow(),
    () => new Math.max(),
    () => new api.Absent(...api.list),
    // biome-ignore lint/complexity/noCommaOperator: TypeScript calls an import so
    () => thrownBy(() => (0, api.absent)()).message.includes('api.absent'),
    () => thrownBy(() => api?.inner.absent()).message.includes('inner.absent'),
    () => thrownBy(() => absent(...api.list)).message.includes('not a function'),
    // A branch that was not taken must not get the blame.
    () => thrownBy(() => (yes ? absent : key)()).message.startsWith('key'),
  );
  check(() =>
    sitesOf(() => new Error())
      .slice(0, 1)
      .map((site) => [site.isEval(), site.isNative(), site.isAsync(), site.getThis(), /:\d+:\d+\)?$/.test(site)]),
  );
};
