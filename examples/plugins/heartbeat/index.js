let beats = 0;

exports.activate = async ({ config, events, store }) => {
  beats = Number(await store.getItem('beats'));
  console.log(`starting after ${beats} beats`);
  setInterval(() => {
    beats += 1;
    events.emit('beat', { beats });
  }, config.intervalMs ?? 1000);
};

exports.deactivate = async ({ store }) => {
  await store.setItem('beats', beats);
  console.log(`stopping after ${beats} beats`);
};
