// Stands before a suite, and makes the sandbox look like another person's machine. Node takes these things from the
// machine, so an assertion that now fails would not hold everywhere.
{
  /** @type {any} */
  const scope = globalThis;

  /**
   * Gives a function this locale where its caller names none.
   * @param {any} holder @param {string} name @param {number} place Of the argument. @param {string} locale
   */
  const prefer = (holder, name, place, locale) => {
    const filled = (/** @type {any[]} */ args) =>
      Object.assign(args, { [place]: args[place]?.length === 0 ? locale : (args[place] ?? locale) });
    holder[name] = new Proxy(holder[name], {
      apply: (target, self, args) => Reflect.apply(target, self, filled(args)),
      construct: (target, args, newTarget) => Reflect.construct(target, filled(args), newTarget),
    });
  };

  for (const name of ['DateTimeFormat', 'NumberFormat', 'RelativeTimeFormat', 'ListFormat', 'PluralRules']) {
    prefer(Intl, name, 0, 'fr-FR');
  }
  for (const { prototype } of [Number, BigInt, Date]) prefer(prototype, 'toLocaleString', 0, 'fr-FR');
  for (const name of ['toLocaleDateString', 'toLocaleTimeString']) prefer(Date.prototype, name, 0, 'fr-FR');
  for (const name of ['toLocaleLowerCase', 'toLocaleUpperCase']) prefer(String.prototype, name, 0, 'tr');
  prefer(String.prototype, 'localeCompare', 1, 'da');
  prefer(Intl, 'Collator', 0, 'da');

  const machine = { cwd: () => '/some/other/folder', platform: 'freebsd', arch: 'ppc64', pid: 4321 };
  for (const [name, value] of Object.entries(machine)) Reflect.defineProperty(scope.process, name, { value });
  Object.assign(scope.process.env, { HOME: '/some', USER: 'other', PATH: '/other', LANG: 'fr_FR.UTF-8' });
}
