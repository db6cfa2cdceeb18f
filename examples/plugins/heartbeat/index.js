let beats = 0;

exports.activate = async ({ config, events, store }) => {
  beats = Number(await store.getItem('beats'));
  console.log(`starting after ${beats} beats`);
  setInterval(async () => {
    const beat = { beats: ++beats };
    // Saved at once: on a reload, the next version starts before this one stops.
    await store.setItem('beats', beat.beats);
    events.emit('beat', beat);
  }, config.intervalMs ?? 1000);
};

exports.deactivate = () => console.log(`stopping after ${beats} beats`);
