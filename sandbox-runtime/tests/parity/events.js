'use strict';

const EventEmitter = require('events');

const ACTIONS = [
  'on',
  'on',
  'once',
  'prependListener',
  'prependOnceListener',
  'off',
  'emit',
  'emit',
  'removeAllListeners',
];

/** Plays steps on an emitter whose listeners write to a log. */
function playEmitter(...steps) {
  const emitter = new EventEmitter();
  const log = [];
  const listeners = [0, 1, 2].map((id) => (name) => log.push(`${id}${name}`));
  for (const [action, name, id] of steps) {
    const result = emitter[action](name, action === 'emit' ? '!' : listeners[id]);
    if (result !== emitter) log.push(result);
  }
  return [
    log,
    emitter.eventNames(),
    emitter.listeners('a').map((listener) => listeners.indexOf(listener)),
    emitter.listenerCount('a', listeners[0]),
  ];
}

function playTarget(...steps) {
  const target = new EventTarget();
  const log = [];
  const listeners = ['preventDefault', 'stopImmediatePropagation', 'stopPropagation'].map((method, id) => (event) => {
    log.push(id);
    event[method]();
  });
  for (const [action, id, options] of steps) {
    if (action === 'dispatch') log.push(target.dispatchEvent(new Event('a', { cancelable: id > 0 })));
    else target[`${action}EventListener`]('a', listeners[id], options);
  }
  return log;
}

function later(action) {
  const emitter = new EventEmitter();
  setTimeout(() => action(emitter), 0);
  return emitter;
}

module.exports = ({ check, checkEach, generate }) => {
  checkEach(
    'emitter',
    generate((r) =>
      r.list(14, () => [r.pick(...ACTIONS), r.pick('a', 'a', 'a', 'a', 'newListener', 'removeListener'), r.below(3)]),
    ),
    playEmitter,
  );
  checkEach(
    'target',
    generate((r) =>
      r.list(12, () => [
        r.pick('add', 'add', 'remove', 'dispatch'),
        r.below(3),
        r.pick(undefined, { once: true }, { capture: true }),
      ]),
    ),
    playTarget,
  );

  check(
    () => new EventEmitter().emit('error', new RangeError('r')),
    () => new EventEmitter().emit('error', 'text'),
    () => new EventEmitter().on('a', 1),
    () => new EventEmitter().setMaxListeners(-1),
    () => [
      new EventEmitter().getMaxListeners(),
      new EventEmitter().setMaxListeners(0).getMaxListeners(),
      EventEmitter.EventEmitter === EventEmitter,
    ],
    () =>
      Object.create(EventEmitter.prototype)
        .on('__proto__', () => {})
        .emit('__proto__'),
    () =>
      EventEmitter.once(
        later((emitter) => emitter.emit('a', 1, 2)),
        'a',
      ),
    () =>
      EventEmitter.once(
        later((emitter) => emitter.emit('error', new RangeError('r'))),
        'a',
      ),
    () => EventEmitter.once(new EventEmitter(), 'a', { signal: AbortSignal.abort() }),
    async () => {
      const emitter = later(() => [1, 2, 3].map((n) => emitter.emit('a', n)));
      const seen = [];
      for await (const [n] of EventEmitter.on(emitter, 'a')) if (seen.push(n) === 2) break;
      return [seen, emitter.eventNames()];
    },
    () => {
      const emitter = new EventEmitter({ captureRejections: true }).on('a', () => Promise.reject(new RangeError('r')));
      emitter.emit('a');
      return EventEmitter.once(emitter, 'error');
    },
  );
  check(
    () => {
      const [target, event, seen] = [new EventTarget(), new CustomEvent('a', { detail: 1 }), []];
      const note = () =>
        seen.push(event.target === target, event.currentTarget === target, event.eventPhase, event.detail);
      target.addEventListener('a', { handleEvent: note });
      target.dispatchEvent(event);
      note();
      return [seen, `${event}`];
    },
    () => new Event(),
    () => new EventTarget().dispatchEvent({ type: 'a' }),
    () => new EventTarget().addEventListener('a', 1),
    () => {
      const [controller, target, seen] = [new AbortController(), new EventTarget(), []];
      const either = AbortSignal.any([controller.signal]);
      controller.signal.onabort = (event) => seen.push(event.type);
      target.addEventListener('a', () => seen.push('heard'), { signal: controller.signal });
      controller.abort('why');
      controller.abort('again');
      target.dispatchEvent(new Event('a'));
      return [seen, controller.signal.aborted, either.reason];
    },
    () => AbortSignal.abort().throwIfAborted(),
    () => new AbortSignal(),
    () => {
      const [target, emitter, listener] = [new EventTarget(), new EventEmitter(), () => {}];
      target.addEventListener('a', listener);
      EventEmitter.setMaxListeners(3, target, emitter.once('a', listener));
      return [target, emitter].map((source) => [
        EventEmitter.getEventListeners(source, 'a').map((each) => each === listener),
        EventEmitter.getEventListeners(source, 'b'),
        EventEmitter.getMaxListeners(source),
      ]);
    },
    () => [1, {}].map((other) => EventEmitter.listenerCount(other, 'a')),
    () => new EventTarget().removeEventListener('a', 1),
    () => new EventTarget().removeEventListener('a', null),
    () => EventEmitter.getEventListeners({}, 'a'),
    () => EventEmitter.setMaxListeners(1, {}),
    async () => {
      const signal = AbortSignal.timeout(1);
      await new Promise((resolve) => setTimeout(resolve, 20));
      return signal.reason;
    },
  );
};
