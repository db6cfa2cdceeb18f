//! Keeps each plugin in a folder active, and reloads it when its files change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::RecvTimeoutError::Disconnected;
use std::sync::{Arc, Mutex, Weak, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use serde_json::Value;

use crate::host::lock;
use crate::plugin::{folders_in, is_hidden, is_source};
use crate::{Plugin, PluginEvent, Resident, Sandbox};

const DEBOUNCE: Duration = Duration::from_millis(150);
/// A file that never stops changing must not put a reload off for ever.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// Follows a folder of plugins. Dropping it deactivates them all.
pub struct Watcher(Arc<Shared>);

/// A folder could not be watched.
#[derive(Debug, thiserror::Error)]
#[error("cannot watch {}: {cause}", folder.display())]
pub struct WatchError {
    folder: PathBuf,
    cause: String,
}

type OnEvent = Arc<dyn Fn(&Path, PluginEvent) + Send + Sync>;

struct Shared {
    sandbox: Sandbox,
    root: PathBuf,
    config: Box<dyn Fn(&Plugin) -> Value + Send + Sync>,
    on_event: OnEvent,
    /// None once the watcher is dropped.
    notifier: Mutex<Option<RecommendedWatcher>>,
    keepers: Mutex<Option<BTreeMap<PathBuf, Keeper>>>,
    residents: Mutex<BTreeMap<PathBuf, Arc<Resident>>>,
}

/// A thread for each plugin, so that one that hangs delays no other.
struct Keeper {
    changes: mpsc::SyncSender<()>,
    thread: JoinHandle<()>,
}

impl Sandbox {
    /// Activates each plugin that has a folder in `root`, as [`activate`](Self::activate) does, and
    /// from then on follows edits, additions and removals. `on_event` gets the plugin's folder.
    ///
    /// `config` is asked once for each plugin, and that answer serves its later versions too.
    pub fn watch(
        &self,
        root: impl AsRef<Path>,
        config: impl Fn(&Plugin) -> Value + Send + Sync + 'static,
        on_event: impl Fn(&Path, PluginEvent) + Send + Sync + 'static,
    ) -> Result<Watcher, WatchError> {
        let given = root.as_ref();
        let watcher = Watcher(Arc::new(Shared {
            sandbox: self.clone(),
            root: given
                .canonicalize()
                .and_then(|root| root.read_dir().map(|_| root))
                .map_err(failed(given))?,
            config: Box::new(config),
            on_event: Arc::new(on_event),
            notifier: Mutex::new(None),
            keepers: Mutex::new(Some(BTreeMap::new())),
            residents: Mutex::default(),
        }));
        let shared = Arc::downgrade(&watcher.0);
        let notifier = notify::recommended_watcher(move |event| Shared::route(&shared, event));
        *lock(&watcher.0.notifier) = Some(notifier.map_err(failed(given))?);
        watcher.0.follow(&watcher.0.root)?;
        watcher.0.rescan();
        Ok(watcher)
    }
}

fn failed<E: ToString>(folder: &Path) -> impl Fn(E) -> WatchError {
    move |cause| WatchError { folder: folder.into(), cause: cause.to_string() }
}

impl Watcher {
    /// The active plugins, by folder.
    pub fn residents(&self) -> BTreeMap<PathBuf, Arc<Resident>> {
        lock(&self.0.residents).clone()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let notifier = lock(&self.0.notifier).take();
        drop(notifier);
        let keepers = lock(&self.0.keepers).take().unwrap_or_default();
        // All are told to stop before any is waited for.
        let threads: Vec<_> = keepers.into_values().map(|keeper| keeper.thread).collect();
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}

impl Shared {
    fn route(shared: &Weak<Self>, event: notify::Result<notify::Event>) {
        let Some(shared) = shared.upgrade() else { return };
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            return shared.rescan();
        };
        // Loading a plugin reads its files, which must not count as a change.
        if matches!(event.kind, EventKind::Access(_)) {
            return;
        }
        for path in event.paths.iter().filter(|path| is_source(path) || !path.is_file()) {
            match path.strip_prefix(&shared.root).map(|inside| (inside, inside.iter().next())) {
                Ok((inside, _)) if inside.iter().any(is_hidden) => {}
                Ok((_, Some(name))) => shared.changed(shared.root.join(name)),
                _ => {
                    shared.rescan();
                    shared.changed(shared.root.clone());
                }
            }
        }
    }

    fn rescan(self: &Arc<Self>) {
        let known: Vec<_> = lock(&self.residents).keys().cloned().collect();
        let present = self
            .root
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| !is_hidden(&entry.file_name()));
        present.map(|entry| entry.path()).chain(known).for_each(|folder| self.changed(folder));
    }

    fn changed(self: &Arc<Self>, folder: PathBuf) {
        let mut keepers = lock(&self.keepers);
        let Some(keepers) = keepers.as_mut() else { return };
        let keeper = keepers.entry(folder.clone()).or_insert_with(|| {
            let (shared, (changes, inbox)) = (self.clone(), mpsc::sync_channel(1));
            Keeper { changes, thread: thread::spawn(move || shared.keep(&folder, &inbox)) }
        });
        let _full_means_already_told = keeper.changes.try_send(());
    }

    fn keep(self: &Arc<Self>, folder: &Path, changes: &mpsc::Receiver<()>) {
        let (mut is_current, mut patience) = (false, Duration::MAX);
        while changes.recv_timeout(patience) != Err(Disconnected) {
            // Now as well as later, so that a new folder's writes extend the debounce.
            let _told_below = (folder != self.root).then(|| self.follow_plugin(folder));
            let began = Instant::now();
            let waits = std::iter::repeat_with(|| changes.recv_timeout(DEBOUNCE));
            if waits.take_while(|_| began.elapsed() < LONGEST_WAIT).find_map(Result::err)
                == Some(Disconnected)
            {
                break;
            }
            let report = |error| (self.on_event)(folder, PluginEvent::Rejected(error));
            patience = Duration::MAX;
            if !folder.is_dir() {
                self.deactivate(folder);
                let mut keepers = lock(&self.keepers);
                if folder != self.root && !folder.is_dir() && !folder.is_symlink() {
                    return drop(keepers.as_mut().map(|keepers| keepers.remove(folder)));
                }
                // No event tells when the root, or the target of a link, comes back.
                patience = DEBOUNCE;
            } else if folder == self.root {
                self.follow(folder).unwrap_or_else(|error| report(error.into()));
                self.rescan();
            } else {
                is_current = self.update(folder, is_current).map_err(report).is_ok();
            }
        }
        self.deactivate(folder);
    }

    fn deactivate(&self, folder: &Path) {
        let resident = lock(&self.residents).remove(folder);
        drop(resident);
    }

    fn update(&self, folder: &Path, was_current: bool) -> Result<(), crate::Error> {
        self.follow_plugin(folder)?;
        let plugin = Plugin::load(folder)?;
        let resident = lock(&self.residents).get(folder).cloned();
        match resident {
            // Saving a file unchanged must not cost a plugin its state.
            Some(resident)
                if was_current && resident.plugin().source.files == plugin.source.files =>
            {
                Ok(())
            }
            Some(resident) => resident.reload(&plugin),
            None => {
                let (on_event, at) = (self.on_event.clone(), folder.to_owned());
                let resident =
                    self.sandbox.activate(&plugin, (self.config)(&plugin), move |event| {
                        on_event(&at, event)
                    })?;
                lock(&self.residents).insert(folder.into(), Arc::new(resident));
                Ok(())
            }
        }
    }

    /// Folder by folder, since a recursive watch would spend the system's watches on `node_modules`.
    fn follow_plugin(&self, folder: &Path) -> Result<(), WatchError> {
        folders_in(folder).iter().try_for_each(|folder| {
            self.follow(folder).or_else(|error| if folder.is_dir() { Err(error) } else { Ok(()) })
        })
    }

    fn follow(&self, folder: &Path) -> Result<(), WatchError> {
        let mut notifier = lock(&self.notifier);
        notifier.as_mut().map_or(Ok(()), |notifier| {
            notifier.watch(folder, RecursiveMode::NonRecursive).map_err(failed(folder))
        })
    }
}
