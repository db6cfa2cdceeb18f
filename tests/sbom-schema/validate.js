// Validates each bill of materials in a folder against the CycloneDX 1.6 schema, which its makers' library holds.
// The tests of the tool save every one that they see there, when SBOM_SAMPLES names it.
const assert = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');
const { JsonStrictValidator } = require('@cyclonedx/cyclonedx-library/Validation');

// Parts that only some projects have. A sample must show each, or it would go unchecked.
const RARE_PARTS = [
  'cargo-vendored:provenance-repository',
  '"expression"',
  '"group"',
  'cargo-vendored:shipped-in',
  '"hashes": []',
  '"pedigree"',
];

async function main(folder) {
  const validator = new JsonStrictValidator('1.6');
  const samples = fs.readdirSync(folder).map((name) => fs.readFileSync(path.join(folder, name), 'utf8'));
  for (const part of RARE_PARTS) {
    assert.ok(
      samples.some((sample) => sample.includes(part)),
      `no sample has ${part}`,
    );
  }
  for (const sample of samples) {
    const errors = await validator.validate(sample);
    assert.ok(errors === null, `${JSON.stringify(errors, null, 2)}\nin ${sample}`);
  }
  assert.notEqual(await validator.validate(samples[0].replace('"library"', '"no such type"')), null);
  console.log(`${samples.length} bills of materials are valid CycloneDX 1.6.`);
}

main(process.argv[2]);
