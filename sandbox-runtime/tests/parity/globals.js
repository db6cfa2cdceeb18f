'use strict';

const { inspect } = require('util');

const decode = (label, options, ...bytes) => new TextDecoder(label, options).decode(Uint8Array.from(bytes));

module.exports = ({ check, checkCodes, checkEach, generate }) => {
  checkEach(
    'TextEncoder',
    generate((r) => [r.text(6), r.below(12)]),
    (text, size) => {
      const destination = new Uint8Array(size);
      return [new TextEncoder().encode(text), new TextEncoder().encodeInto(text, destination), destination];
    },
  );
  checkEach(
    'TextDecoder',
    generate((r) => [r.pick('utf-8', 'utf-8', 'utf-16le', 'utf-16be', 'koi8-r'), r.list(4, () => r.bytes(r.below(5)))]),
    (label, chunks) => {
      const decoder = new TextDecoder(label);
      return chunks.map((chunk) => decoder.decode(chunk, { stream: true })).join('') + decoder.decode();
    },
  );
  checkEach(
    'btoa',
    generate((r) => [r.text(7, 'ab\0éÿ~~~€')]),
    (text) => [btoa(text), atob(btoa(text))],
  );
  checkEach(
    'atob',
    generate((r) => [r.text(8, 'QUJDeg+/ \n') + r.pick('', '', '=', '==', '*')]),
    (text) => {
      try {
        return atob(text);
      } catch (error) {
        return error.name;
      }
    },
  );

  check(
    () => [
      decode('utf8', {}, 0xef, 0xbb, 0xbf, 97),
      decode('utf8', { ignoreBOM: true }, 0xef, 0xbb, 0xbf),
      decode('utf-16', {}, 0xff, 0xfe, 97, 0),
    ],
    () => [
      decode('shift_jis', {}, 0x82, 0xa0),
      decode('latin1', {}, 0xe9),
      new TextDecoder(' Latin1').encoding,
      new TextEncoder().encode(),
    ],
    () => decode('utf-8', { fatal: true }, 0xff),
    () => new TextDecoder('nope'),
    () => atob('a'),
    () => atob('*'),
    () => btoa(),
    () =>
      inspect(
        structuredClone([
          new Date(1),
          /a/g,
          new Map([[{}, new Set([1n])]]),
          Object('s'),
          Buffer.of(1),
          new Array(2),
          new (class A {
            a = 1;
          })(),
        ]),
        { depth: null },
      ),
    () => {
      const memory = new ArrayBuffer(4);
      const original = { views: [new Uint16Array(memory, 2), new DataView(memory)] };
      const copy = structuredClone(Object.assign(original, { self: original }), { transfer: [memory] });
      return [
        copy.self === copy,
        copy === original,
        copy.views[0].buffer === copy.views[1].buffer,
        copy.views[0].length,
        memory.byteLength,
      ];
    },
    () => [
      structuredClone(new RangeError('r')),
      structuredClone(new Error('e', { cause: [1] })).cause,
      structuredClone(JSON.parse('{"__proto__": 1}')),
    ],
    () => structuredClone(Symbol('s')),
    () => structuredClone(new WeakMap()),
  );
  checkCodes(
    () => new TextDecoder().decode('text'),
    () => structuredClone({ method() {} }),
    () => structuredClone(Promise.resolve()),
  );
};
