//! Follows the changes in a folder of plugins, and reloads each plugin on a thread of its own.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::RecvTimeoutError::Disconnected;
use std::sync::{Arc, Mutex, Weak, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use serde_json::Value;

use crate::error::{Error, WatchError};
use crate::plugin::{Plugin, folders_in, is_hidden, is_source};
use crate::resident::event::PluginEvent;
use crate::resident::handle::Resident;
use crate::resident::host::ResidentHost;
use crate::sync::lock;

const DEBOUNCE: Duration = Duration::from_millis(150);
/// A file that never stops changing must not put a reload off for ever.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub(super) struct WatchedFolder {
    root: PathBuf,
    plugins: PluginStarter,
    /// These two are none once watching has stopped.
    notifier: Mutex<Option<RecommendedWatcher>>,
    reloaders: Mutex<Option<BTreeMap<PathBuf, ReloadThread>>>,
    residents: Mutex<BTreeMap<PathBuf, Arc<Resident>>>,
}

type OnEvent = dyn Fn(&Path, PluginEvent) + Send + Sync;

/// All that activating a plugin of the folder takes.
pub(super) struct PluginStarter {
    pub(super) host: Arc<dyn ResidentHost>,
    pub(super) config: Box<dyn Fn(&Plugin) -> Value + Send + Sync>,
    pub(super) on_event: Arc<OnEvent>,
}

/// Each plugin has one, so that a plugin that hangs delays no other.
struct ReloadThread {
    changes: mpsc::SyncSender<()>,
    thread: JoinHandle<()>,
}

impl WatchedFolder {
    pub(super) fn start(root: &Path, plugins: PluginStarter) -> Result<Arc<Self>, WatchError> {
        let real_root = root.canonicalize().and_then(|real| real.read_dir().map(|_| real));
        let watched = Arc::new(Self {
            root: real_root.map_err(|cause| WatchError::new(root, cause))?,
            plugins,
            notifier: Mutex::new(None),
            reloaders: Mutex::new(Some(BTreeMap::new())),
            residents: Mutex::default(),
        });
        let weak = Arc::downgrade(&watched);
        let notifier = notify::recommended_watcher(move |event| Self::route(&weak, event));
        *lock(&watched.notifier) = Some(notifier.map_err(|cause| WatchError::new(root, cause))?);
        watched.follow(&watched.root)?;
        watched.rescan();
        Ok(watched)
    }

    pub(super) fn residents(&self) -> BTreeMap<PathBuf, Arc<Resident>> {
        lock(&self.residents).clone()
    }

    /// Deactivates every plugin, and waits for that.
    pub(super) fn stop(&self) {
        let notifier = lock(&self.notifier).take();
        drop(notifier);
        let reloaders = lock(&self.reloaders).take().unwrap_or_default();
        // All are told to stop before any is waited for.
        let threads: Vec<_> = reloaders.into_values().map(|reloader| reloader.thread).collect();
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }

    fn route(watched: &Weak<Self>, event: notify::Result<notify::Event>) {
        let Some(watched) = watched.upgrade() else { return };
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            return watched.rescan();
        };
        // Loading a plugin reads its files, which must not count as a change.
        if matches!(event.kind, EventKind::Access(_)) {
            return;
        }
        for path in event.paths.iter().filter(|path| is_source(path) || !path.is_file()) {
            match path.strip_prefix(&watched.root).map(|inside| (inside, inside.iter().next())) {
                Ok((inside, _)) if inside.iter().any(is_hidden) => {}
                Ok((_, Some(name))) => watched.changed(watched.root.join(name)),
                _ => {
                    watched.rescan();
                    watched.changed(watched.root.clone());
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
        if let Err(cause) = self.tell_reloader(&folder) {
            (self.plugins.on_event)(&folder, PluginEvent::Rejected(Error::Spawn(cause)));
        }
    }

    fn tell_reloader(self: &Arc<Self>, folder: &Path) -> io::Result<()> {
        let mut reloaders = lock(&self.reloaders);
        let Some(reloaders) = reloaders.as_mut() else { return Ok(()) };
        if !reloaders.contains_key(folder) {
            let (changes, told) = mpsc::sync_channel(1);
            let (watched, own) = (self.clone(), folder.to_owned());
            let thread = thread::Builder::new().name("sandbox-reloader".into());
            let thread = thread.spawn(move || watched.keep_current(&own, &told))?;
            reloaders.insert(folder.into(), ReloadThread { changes, thread });
        }
        let _full_means_already_told = reloaders[folder].changes.try_send(());
        Ok(())
    }

    fn keep_current(self: &Arc<Self>, folder: &Path, changes: &mpsc::Receiver<()>) {
        let (mut is_current, mut timeout) = (false, Duration::MAX);
        while changes.recv_timeout(timeout) != Err(Disconnected) {
            // Watching starts before the wait, so that a new folder's writes extend the debounce.
            let _update_reports_a_failure =
                (folder != self.root).then(|| self.follow_plugin(folder));
            let began = Instant::now();
            let waits = std::iter::repeat_with(|| changes.recv_timeout(DEBOUNCE));
            if waits.take_while(|_| began.elapsed() < LONGEST_WAIT).find_map(Result::err)
                == Some(Disconnected)
            {
                break;
            }
            let report = |error| (self.plugins.on_event)(folder, PluginEvent::Rejected(error));
            timeout = Duration::MAX;
            if !folder.is_dir() {
                self.deactivate(folder);
                let mut reloaders = lock(&self.reloaders);
                if folder != self.root && !folder.is_dir() && !folder.is_symlink() {
                    return drop(reloaders.as_mut().map(|reloaders| reloaders.remove(folder)));
                }
                // No event tells when the root, or the target of a link, comes back.
                timeout = DEBOUNCE;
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

    fn update(&self, folder: &Path, was_current: bool) -> Result<(), Error> {
        self.follow_plugin(folder)?;
        let plugin = Plugin::load(folder)?;
        let resident = lock(&self.residents).get(folder).cloned();
        match resident {
            // Saving a file unchanged must not cost a plugin its state.
            Some(resident) if was_current && resident.plugin().files() == plugin.files() => Ok(()),
            Some(resident) => resident.reload(&plugin),
            None => {
                let (on_event, at) = (self.plugins.on_event.clone(), folder.to_owned());
                let (host, config) = (self.plugins.host.clone(), (self.plugins.config)(&plugin));
                let on_event = move |event| on_event(&at, event);
                let resident = Resident::activate(host, &plugin, config, on_event, Vec::new())?;
                lock(&self.residents).insert(folder.into(), Arc::new(resident));
                Ok(())
            }
        }
    }

    /// Watches each folder by itself, since a recursive watch would spend the system's watches on `node_modules`.
    fn follow_plugin(&self, folder: &Path) -> Result<(), WatchError> {
        folders_in(folder).iter().try_for_each(|folder| {
            self.follow(folder).or_else(|error| if folder.is_dir() { Err(error) } else { Ok(()) })
        })
    }

    fn follow(&self, folder: &Path) -> Result<(), WatchError> {
        let mut notifier = lock(&self.notifier);
        notifier.as_mut().map_or(Ok(()), |notifier| {
            notifier
                .watch(folder, RecursiveMode::NonRecursive)
                .map_err(|cause| WatchError::new(folder, cause))
        })
    }
}
