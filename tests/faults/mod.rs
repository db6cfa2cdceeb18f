//! Nothing is lost to a kill, a full disk, a merge or an editor.

mod crashes;
mod files;
mod limits;
mod merges;
mod places;
