//! The parts of a URL, and how each is escaped and written out.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

const FRAGMENT: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');
const QUERY: &AsciiSet = &FRAGMENT.remove(b'`').add(b'#');
const SPECIAL_QUERY: &AsciiSet = &QUERY.add(b'\'');
/// The standard has since added `^`, which Node 20 leaves alone.
const PATH: &AsciiSet = &QUERY.add(b'?').add(b'`').add(b'{').add(b'}');
const USERINFO: &AsciiSet = &PATH
    .add(b'/')
    .add(b':')
    .add(b';')
    .add(b'=')
    .add(b'@')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'|');

#[derive(Clone, Default)]
pub(super) struct UrlRecord {
    pub(super) scheme: String,
    pub(super) username: String,
    pub(super) password: String,
    pub(super) host: Option<String>,
    pub(super) port: Option<u16>,
    /// Each segment after a slash, unless the path is opaque.
    pub(super) path: String,
    /// As in `mailto:a@example.com`.
    pub(super) has_opaque_path: bool,
    pub(super) query: Option<String>,
    pub(super) fragment: Option<String>,
}

impl UrlRecord {
    pub(super) fn with_scheme(scheme: &str) -> Self {
        Self { scheme: scheme.to_ascii_lowercase(), ..Self::default() }
    }

    pub(super) fn is_file(&self) -> bool {
        self.scheme == "file"
    }

    pub(super) fn is_special(&self) -> bool {
        self.is_file() || self.default_port().is_some()
    }

    fn default_port(&self) -> Option<u16> {
        match self.scheme.as_str() {
            "ftp" => Some(21),
            "http" | "ws" => Some(80),
            "https" | "wss" => Some(443),
            _ => None,
        }
    }

    /// What divides a path into segments.
    pub(super) fn slashes(&self) -> &'static [char] {
        if self.is_special() { &['/', '\\'] } else { &['/'] }
    }

    /// Only such a URL can have credentials and a port.
    pub(super) fn has_server(&self) -> bool {
        !self.is_file() && self.host.as_ref().is_some_and(|host| !host.is_empty())
    }

    pub(super) fn has_credentials(&self) -> bool {
        !self.username.is_empty() || !self.password.is_empty()
    }

    pub(super) fn set_username(&mut self, text: &str) {
        self.username = escape(text, USERINFO);
    }

    pub(super) fn set_password(&mut self, text: &str) {
        self.password = escape(text, USERINFO);
    }

    pub(super) fn set_host(&mut self, text: &str) -> Option<()> {
        let host = match text {
            "" if self.is_file() => String::new(),
            _ if self.is_special() => url::Host::parse(text).ok()?.to_string(),
            _ => url::Host::parse_opaque(text).ok()?.to_string(),
        };
        self.host = Some(if self.is_file() && host == "localhost" { String::new() } else { host });
        Some(())
    }

    pub(super) fn set_port(&mut self, port: Option<u16>) {
        self.port = port.filter(|_| port != self.default_port());
    }

    pub(super) fn set_opaque_path(&mut self, text: &str) {
        (self.path, self.has_opaque_path) = (escape(text, CONTROLS), true);
    }

    /// Takes a path whose first slash may be missing.
    pub(super) fn set_path(&mut self, text: &str) {
        self.path.clear();
        if self.is_special() || !text.is_empty() {
            self.push_segments(text.strip_prefix(self.slashes()).unwrap_or(text));
        }
    }

    /// Adds to the path, working out `.` and `..`.
    pub(super) fn push_segments(&mut self, text: &str) {
        let mut needs_slash = false;
        for segment in text.split(self.slashes()) {
            let is_one_of =
                |forms: &[&str]| forms.iter().any(|form| form.eq_ignore_ascii_case(segment));
            let is_parent = is_one_of(&["..", ".%2e", "%2e.", "%2e%2e"]);
            let is_dots = is_parent || is_one_of(&[".", "%2e"]);
            needs_slash = is_dots;
            if is_parent {
                // Node 20: `app://host/..` has no path, and `app://host/a/..` has `/`.
                needs_slash = self.is_special() || !self.path.is_empty();
                self.pop_segment();
            } else if self.is_file() && self.path.is_empty() && is_drive(segment) {
                self.path = format!("/{}:", &segment[..1]);
            } else if !is_dots {
                self.path.push('/');
                self.path.extend(utf8_percent_encode(segment, PATH));
            }
        }
        if needs_slash {
            self.path.push('/');
        }
    }

    pub(super) fn pop_segment(&mut self) {
        if self.drive() != Some(&self.path) {
            self.path.truncate(self.path.rfind('/').unwrap_or(0));
        }
    }

    /// The first segment of a file's path with its slash, if that is a drive such as `C:`.
    /// Node 20: more may follow the colon.
    pub(super) fn drive(&self) -> Option<&str> {
        let [b'/', letter, b':', ..] = self.path.as_bytes() else { return None };
        let end = self.path[1..].find('/').map_or(self.path.len(), |at| at + 1);
        (self.is_file() && letter.is_ascii_alphabetic()).then(|| &self.path[..end])
    }

    pub(super) fn set_query(&mut self, text: Option<&str>) {
        let escaped = if self.is_special() { SPECIAL_QUERY } else { QUERY };
        self.query = text.map(|text| escape(text, escaped));
    }

    pub(super) fn set_fragment(&mut self, text: Option<&str>) {
        self.fragment = text.map(|text| escape(text, FRAGMENT));
    }

    /// The host with its port.
    pub(super) fn host_and_port(&self) -> String {
        let port = self.port.map(|port| format!(":{port}"));
        self.host.clone().unwrap_or_default() + &port.unwrap_or_default()
    }

    pub(super) fn href(&self) -> String {
        let mut href = format!("{}:", self.scheme);
        if self.host.is_some() {
            let colon = if self.password.is_empty() { "" } else { ":" };
            let at = if self.has_credentials() { "@" } else { "" };
            href.extend(["//", &self.username, colon, &self.password, at, &self.host_and_port()]);
        } else if self.path.starts_with("//") {
            // Without this, the path's first segment would be read back as a host.
            href += "/.";
        }
        href += &self.path;
        href.extend(self.query.iter().flat_map(|query| ["?", query]));
        href.extend(self.fragment.iter().flat_map(|fragment| ["#", fragment]));
        href
    }
}

/// `C:` or `C|`.
pub(super) fn is_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [letter, b':' | b'|'] if letter.is_ascii_alphabetic())
}

fn escape(text: &str, set: &'static AsciiSet) -> String {
    utf8_percent_encode(text, set).collect()
}
