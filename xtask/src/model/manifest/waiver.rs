//! An advisory that `audit` lets pass for a while.

/// One `[[waivers]]` table.
#[derive(Clone, Debug)]
pub struct Waiver {
    /// The advisory's GHSA id, or else the id that `audit` shows.
    pub id: String,
    /// The library that it applies to.
    pub library: String,
    /// Why the advisory does not matter here.
    pub reason: String,
    /// The last day on which it applies.
    pub expires: jiff::civil::Date,
    /// The line of its id.
    pub line: u32,
}
