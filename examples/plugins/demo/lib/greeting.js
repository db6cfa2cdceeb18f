exports.greet = (name) => `Hello, ${name}, from a sibling file`;
