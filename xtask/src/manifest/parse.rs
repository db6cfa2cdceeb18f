//! Reads `registry.toml`, and puts a line on each mistake.

use std::collections::BTreeSet;
use std::fmt::Display;

use nodejs_semver::{Range, Version};
use serde::Deserialize;
use toml::Spanned;

use super::raw::{RawLibrary, RawManifest, RawWaiver};
use super::{FILE, FORMAT, Library, Manifest, Waiver, names};
use crate::problem::{Problem, closest};
use crate::project::text::line_at;

const DEFAULT_MIN_AGE_DAYS: u32 = 3;

impl Manifest {
    /// Parses and checks clean text.
    pub fn parse(text: String) -> Result<Self, Problem> {
        let parsed = toml::from_str::<RawManifest>(&text);
        // A newer file may have keys that this release takes for mistakes.
        if !parsed.as_ref().is_ok_and(|raw| raw.format == FORMAT) {
            check_format(FILE, &text)?;
        }
        let source = Source(&text);
        let raw = parsed.map_err(|error| source.syntax(&error))?;
        let libraries = raw.libraries.into_iter().map(|(name, raw)| {
            source.library(&name, raw).map(|library| (name.into_inner(), library))
        });
        let licenses =
            raw.policy.licenses.map(|all| all.iter().map(|l| source.license(l)).collect());
        Ok(Self {
            app_path: raw.app.path.get_ref().into(),
            app_line: source.line(&raw.app.path),
            esbuild: source.pin("esbuild", &raw.bundler.esbuild)?,
            esbuild_line: source.line(&raw.bundler.esbuild),
            platforms: raw.bundler.platforms,
            cache_path: raw.cache.map(|cache| cache.path.into_inner().into()),
            licenses: licenses.transpose()?,
            min_age_days: raw.policy.min_age_days.unwrap_or(DEFAULT_MIN_AGE_DAYS),
            libraries: libraries.collect::<Result<_, _>>()?,
            waivers: raw.waivers.into_iter().map(|w| source.waiver(w)).collect::<Result<_, _>>()?,
            text,
        })
    }
}

/// Fails if `text` declares a `format` that this release does not read.
pub fn check_format(file: &str, text: &str) -> Result<(), Problem> {
    #[derive(Deserialize)]
    struct Declared {
        format: u32,
    }
    let Ok(Declared { format }) = toml::from_str(text) else { return Ok(()) };
    let hint = match format.cmp(&FORMAT) {
        std::cmp::Ordering::Equal => return Ok(()),
        std::cmp::Ordering::Less => format!("write `format = {FORMAT}`"),
        std::cmp::Ordering::Greater => "update the tool: `cargo install cargo-vendored`".into(),
    };
    let message = format!("{file} has format {format}, and this cargo-vendored reads {FORMAT}");
    Err(Problem::unable("format", message).hint(hint))
}

#[derive(Clone, Copy)]
struct Source<'a>(&'a str);

impl Source<'_> {
    fn library(self, key: &Spanned<String>, raw: RawLibrary) -> Result<Library, Problem> {
        let name = key.get_ref();
        if !names::is_library(name) {
            return Err(self
                .invalid(key, format!("`{name}` cannot be a library's name"))
                .hint("use the npm package's name; subpaths go in `modules`"));
        }
        let modules = raw.modules.map(|modules| self.modules(name, modules)).transpose()?;
        let overrides = raw.overrides.into_iter().map(|(name, raw)| Ok((name, self.range(raw)?)));
        Ok(Library {
            name: name.clone(),
            version: self.pin(name, &raw.version)?,
            line: self.line(&raw.version),
            modules: modules.unwrap_or_else(|| vec![name.clone()]),
            dynamic_code: raw.dynamic_code,
            sandbox_only: raw.sandbox_only.map(|r| self.reason("sandbox-only", r)).transpose()?,
            uses: raw.uses,
            licenses: raw.licenses,
            overrides: overrides.collect::<Result<_, Problem>>()?,
            max_size: raw.max_size.map(|size| self.size(&size)).transpose()?,
        })
    }

    fn pin(self, name: &str, raw: &Spanned<String>) -> Result<Version, Problem> {
        let text = raw.get_ref();
        Version::parse(text).ok().filter(|version| version.to_string() == *text).ok_or_else(|| {
            self.invalid(
                raw,
                format!("{name} is pinned to `{text}`, which is not an exact version"),
            )
            .hint("write one version in full, such as \"1.2.3\"; ranges are for `upgrade`")
        })
    }

    fn range(self, raw: Spanned<String>) -> Result<String, Problem> {
        if Range::parse(raw.get_ref()).is_err() {
            let problem = self.invalid(&raw, format!("`{}` is not a range", raw.get_ref()));
            return Err(problem.hint("write it as in a package.json, such as \"^1.2.0\""));
        }
        Ok(raw.into_inner())
    }

    fn modules(self, name: &str, raw: Spanned<Vec<String>>) -> Result<Vec<String>, Problem> {
        let modules = raw.get_ref();
        let message = if let Some(stray) = modules.iter().find(|m| !names::is_within(m, name)) {
            format!("the module `{stray}` is not part of {name}")
        } else if modules.is_empty() {
            format!("`modules` of {name} is empty")
        } else if BTreeSet::from_iter(modules).len() < modules.len() {
            format!("`modules` of {name} lists a specifier twice")
        } else {
            return Ok(raw.into_inner());
        };
        Err(self.invalid(&raw, message).hint(format!("list `{name}`, or paths like `{name}/sub`")))
    }

    fn size(self, raw: &Spanned<toml::Value>) -> Result<u64, Problem> {
        let with_unit = |text: &str| {
            let units =
                [("KiB", 1 << 10), ("MiB", 1 << 20), ("kB", 1000), ("MB", 1_000_000), ("B", 1)];
            units.into_iter().find_map(|(unit, factor)| {
                text.strip_suffix(unit)?.trim().parse::<u64>().ok()?.checked_mul(factor)
            })
        };
        let value = raw.get_ref();
        let bytes = value.as_integer().and_then(|bytes| bytes.try_into().ok());
        bytes.or_else(|| with_unit(value.as_str()?)).ok_or_else(|| {
            self.invalid(raw, format!("{value} is not a size"))
                .hint("write a whole number and a unit, such as \"300KiB\" or \"2MiB\"")
        })
    }

    fn license(self, raw: &Spanned<String>) -> Result<spdx::Licensee, Problem> {
        let text = raw.get_ref();
        let mode = spdx::ParseMode { allow_deprecated: true, ..spdx::ParseMode::STRICT };
        spdx::Licensee::parse_mode(text, mode).map_err(|_| {
            self.invalid(raw, format!("`{text}` is not one SPDX licence"))
                .hint("list each on its own, such as \"MIT\" or \"Apache-2.0 WITH LLVM-exception\"")
        })
    }

    fn waiver(self, raw: RawWaiver) -> Result<Waiver, Problem> {
        let id = raw.id.get_ref();
        let is_group = |group: &str| group.len() == 4 && group.chars().all(char::is_alphanumeric);
        let groups: Vec<&str> = id.split('-').collect();
        if !matches!(groups[..], ["GHSA", a, b, c] if [a, b, c].into_iter().all(is_group)) {
            let problem = self.invalid(&raw.id, format!("`{id}` is not a GHSA id"));
            return Err(problem.hint("copy it from `cargo vendored audit`: GHSA-xxxx-xxxx-xxxx"));
        }
        let date = match raw.expires.get_ref() {
            toml::Value::String(text) => text.clone(),
            toml::Value::Datetime(date) => date.to_string(),
            other => other.to_string(),
        };
        let expires = date.parse().map_err(|_| {
            self.invalid(&raw.expires, format!("`{date}` is not a date"))
                .hint("write year, month and day, such as `expires = 2030-01-31`")
        })?;
        let reason = self.reason("reason", raw.reason)?;
        Ok(Waiver {
            line: self.line(&raw.id),
            id: id.clone(),
            library: raw.library,
            reason,
            expires,
        })
    }

    fn reason(self, key: &str, raw: Spanned<String>) -> Result<String, Problem> {
        if raw.get_ref().trim().is_empty() {
            let problem = self.invalid(&raw, format!("`{key}` is empty"));
            return Err(problem.hint("say why, for the next reviewer"));
        }
        Ok(raw.into_inner())
    }

    fn syntax(self, error: &toml::de::Error) -> Problem {
        let line = line_at(self.0, error.span().map_or(0, |span| span.start));
        let message = error.message().replace(" field `", " key `");
        // Serde quotes the unknown key first, and then those that it expected.
        let mut quoted = message.split('`').skip(1).step_by(2);
        let hint = match quoted.next().filter(|_| message.starts_with("unknown key")) {
            Some(key) => closest(key, quoted).map(|meant| format!("did you mean `{meant}`?")),
            None if self.0.contains("\n<<<<<<<") => Some("resolve the merge conflict".into()),
            None => None,
        };
        Problem::unable("manifest", format!("{FILE}, line {line}: {message}"))
            .at(line)
            .maybe_hint(hint)
    }

    fn invalid<T>(self, at: &Spanned<T>, message: impl Display) -> Problem {
        let line = self.line(at);
        Problem::unable("manifest", format!("{FILE}, line {line}: {message}")).at(line)
    }

    fn line<T>(self, value: &Spanned<T>) -> u32 {
        line_at(self.0, value.span().start)
    }
}
