//! The checks behind the fuzz targets and their seeded tests. Each takes any bytes, panics on a
//! fault, and tells whether the parser accepted them.

use std::sync::LazyLock;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::datum::Datum;
use crate::json;
use crate::protocol::{FrameError, Inbox, ToHost, frame};
use crate::{Context, Error, Grants, Registry, RegistryError, Sandbox};

/// Reads `body` as a whole registry file, and as the records behind a sound header. No bytecode runs.
pub fn registry(body: &[u8]) -> bool {
    let _ = open(body.to_vec());
    let Ok(registry) = open(with_header(body)) else { return false };
    let mut libraries = registry.libraries();
    let modules = registry.modules().map(String::from).collect();
    let reached = registry.reachable(&Grants { modules, ..Grants::default() });
    assert!(reached.len() <= libraries.len());
    assert!(reached.iter().all(|library| registry.bytecode(&library.name).is_some()));

    let encoded = Registry::encode(&libraries);
    libraries.sort_by(|a, b| a.name.cmp(&b.name));
    assert_eq!(open(encoded).expect("what was encoded opens").libraries(), libraries);
    true
}

/// With the digest that matches, so that the parser is reached.
fn open(file: Vec<u8>) -> Result<Registry, RegistryError> {
    let digest = hex::encode(Sha256::digest(&file));
    Registry::from_bytes(file, &digest)
}

/// An empty registry ends with two offsets, and one byte that counts no records.
const EMPTY_TAIL: usize = 2 * size_of::<u64>() + 1;

fn with_header(body: &[u8]) -> Vec<u8> {
    let empty = Registry::encode(&[]);
    let start = &empty[..empty.len() - EMPTY_TAIL];
    let length = (start.len() + 2 * size_of::<u64>() + body.len()) as u64;
    [start, &length.to_le_bytes(), &length.to_le_bytes(), body].concat()
}

const MESSAGE_LIMIT: usize = 20_000;

/// Reads a worker's stream, whose first bytes also give the sizes of the reads. The messages must
/// be those that the stream holds, however it is cut up.
pub fn messages(input: &[u8]) -> bool {
    let Some((sizes, stream)) = input.split_first_chunk::<4>() else { return false };
    let sizes = sizes.iter().cycle().map(|&size| 1 + usize::from(size).pow(2));
    let received = receive(stream, sizes);
    assert_eq!(received, split_at_once(stream));
    received.iter().any(Result::is_ok)
}

/// Each message as it is framed again, and then what was wrong with the next, if anything.
type Received = Vec<Result<Vec<u8>, &'static str>>;

fn receive(mut stream: &[u8], mut sizes: impl Iterator<Item = usize>) -> Received {
    let (mut inbox, mut received) = (Inbox::new(MESSAGE_LIMIT), Vec::new());
    let fault = loop {
        match inbox.take::<ToHost>() {
            Ok(Some(message)) => {
                read_json_of(&message);
                received.push(Ok(frame(&message)));
            }
            Ok(None) if stream.is_empty() => return received,
            Ok(None) => {
                let size = sizes.next().unwrap_or(1) as u64;
                inbox.fill(std::io::Read::take(&mut stream, size)).expect("there is more to read");
            }
            Err(FrameError::TooLarge) => break "too large",
            Err(FrameError::Malformed(_)) => break "malformed",
        }
    };
    received.push(Err(fault));
    received
}

fn split_at_once(mut stream: &[u8]) -> Received {
    let mut received = Received::new();
    while let Some((header, rest)) = stream.split_first_chunk()
        && received.last().is_none_or(Result::is_ok)
    {
        let length = u32::from_le_bytes(*header) as usize;
        if length > MESSAGE_LIMIT {
            received.push(Err("too large"));
        } else if let Some((body, rest)) = rest.split_at_checked(length) {
            let message = postcard::from_bytes::<ToHost>(body).or(Err("malformed"));
            received.push(message.map(|message| frame(&message)));
            stream = rest;
        } else {
            break;
        }
    }
    received
}

/// Below its bound on values, the host's reader must agree with a plain one.
fn read_json_of(message: &ToHost) {
    let compare = |text: &str| {
        // It differs only in also taking lone surrogates.
        let (ours, plain) = (json::parse::<Value>(text).ok(), serde_json::from_str(text).ok());
        assert!(ours == plain || (plain.is_none() && text.contains("\\u")));
    };
    let data = match message {
        ToHost::Emit { json, .. } => return compare(json),
        ToHost::Done(Ok(datum)) => std::slice::from_ref(datum),
        ToHost::HostCall { args, .. } => args,
        _ => return,
    };
    for datum in data {
        if let Datum::Json(json) = datum {
            compare(json);
        }
    }
}

static SANDBOX: LazyLock<Sandbox> = LazyLock::new(|| {
    let variables = json!({ "a": "{{ b }}", "b": [1, { "c": null }], "é": { "d-e": true } });
    let variables = serde_json::from_value(variables).expect("an object");
    Sandbox::builder().build().with_context(Context { variables, ..Context::default() })
});

/// Renders a template with variables and no plugins, and then the same text as a quoted literal.
pub fn templates(input: &[u8]) -> bool {
    let template = String::from_utf8_lossy(input);
    let quoted = template.replace('\\', "\\\\").replace('\'', "\\'");
    assert_eq!(SANDBOX.render(&format!("{{{{ '{quoted}' }}}}")).expect("a literal"), template);
    match SANDBOX.render(&template) {
        Ok(text) => assert!(text == template || template.contains("{{")),
        Err(Error::Template(fault)) => {
            assert!((1..=template.split('\n').count()).contains(&fault.line));
            return false;
        }
        Err(other) => panic!("only the template can be at fault: {other}"),
    }
    true
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::{Level, Library};

    /// Checks `sound`, and damaged copies, which must reach both sides of the parser's verdict.
    fn check_mutations(check: fn(&[u8]) -> bool, sound: &[u8]) {
        assert!(check(sound));
        let mut rng = Rng::with_seed(1);
        let verdicts: Vec<bool> = (0..1000).map(|_| check(&mutate(sound, &mut rng))).collect();
        assert!(verdicts.contains(&true) && verdicts.contains(&false));
    }

    fn mutate(sound: &[u8], rng: &mut Rng) -> Vec<u8> {
        let mut bytes = sound.to_vec();
        for _ in 0..rng.usize(1..4) {
            // Mostly near the start, where a long payload does not drown the structure.
            let reach = if rng.u8(..4) == 0 { bytes.len() } else { bytes.len().min(100) };
            let start = rng.usize(..=reach);
            let end = (start + rng.usize(..3)).min(bytes.len());
            match rng.u8(..8) {
                0 => bytes.truncate(start),
                1..4 => bytes[start..end].fill(rng.u8(..)),
                _ => drop(bytes.splice(start..end, rng.choice(sound).copied())),
            }
        }
        bytes
    }

    #[test]
    fn a_damaged_registry_is_refused_or_survives_a_round_trip() {
        let library = |name: &str, peer: &str| Library {
            name: name.into(),
            version: "1.0.0".into(),
            modules: vec![name.into()],
            peers: vec![peer.into()],
            dynamic_code: false,
            bytecode: vec![7; 20],
        };
        let file = Registry::encode(&[library("a", "b"), library("b", "a")]);
        check_mutations(registry, &file[with_header(&[]).len()..]);
    }

    #[test]
    fn messages_do_not_depend_on_how_the_stream_is_cut() {
        let json = r#"{"a":[1,"\",{"]}"#;
        let args = vec![Datum::Json(json.into()), Datum::Number(1.5)];
        let stream = [
            vec![0, 2, 9, 200],
            frame(&ToHost::HostCall { id: 1, path: "store.getItem".into(), args }),
            frame(&ToHost::Emit { name: "event".into(), json: json.into() }),
            frame(&ToHost::Log { level: Level::Warn, text: "x".repeat(9000) }),
            frame(&ToHost::Idle),
        ];
        check_mutations(messages, &stream.concat());
    }

    #[test]
    fn a_damaged_template_renders_or_names_one_of_its_lines() {
        let template = "{{ a }} % {x}\n{{ _.b[1].c }}{{ é['d-e'] }}\r\n{{ -1.5e3 }}{{ \"\\n%\" }}";
        check_mutations(templates, template.as_bytes());
    }
}
