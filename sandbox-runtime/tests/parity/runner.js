'use strict';

// A suite for `node:test`. Each name ends with the outcome that it has in Node.

const assert = require('node:assert/strict');
const { after, afterEach, before, beforeEach, describe, it, test } = require('node:test');

const order = [];
const note = (step) => () => void order.push(step);

describe('hooks', () => {
  before(note('before'));
  beforeEach(note('each'));
  afterEach(note('/each'));
  after(note('after'));
  it('outer passes', note('outer'));
  describe('nested', () => {
    beforeEach(note('inner each'));
    it('inner passes', note('inner'));
  });
});

test('their order passes', () => {
  assert.deepEqual(order, ['before', 'each', 'outer', '/each', 'each', 'inner each', 'inner', '/each', 'after']);
});

test('a comparison fails', () => assert.deepEqual({ a: [1] }, { a: [2] }));
test('a late rejection fails', () => assert.rejects(Promise.resolve()));
test('throwing undefined fails', () => Promise.reject(undefined));
test('a callback passes', (_, done) => void setTimeout(done, 1));
test('a callback with an error fails', (_, done) => done(new Error('e')));
test('waiting too long fails', { timeout: 1 }, () => new Promise((resolve) => setTimeout(resolve, 50)));
test.skip('a marked test is skipped', assert.fail);
test('a test that says so is skipped', (t) => t.skip());
test('a failing todo is skipped', { todo: true }, () => assert.fail());
describe.skip('a marked suite is skipped', assert.fail);

test('its parent fails', async (t) => {
  await t.test('one subtest passes', () => {});
  await t.test('another fails', () => assert.fail());
});

describe('a suite that throws fails', () => assert.fail());
describe('a suite whose hook throws fails', () => after(() => assert.fail()));
