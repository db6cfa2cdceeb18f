use std::fs;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use sandbox_runtime::{
    Builder, Error, Library, Limits, Message, Plugin, Registry, Sandbox, ScriptError, compile,
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Long enough that only a hang reaches it.
pub const PATIENCE: Duration = Duration::from_secs(30);

pub fn write(root: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

pub fn plugin(permissions: Value, files: &[(&str, &str)]) -> Plugin {
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path(),
        &[("package.json", &json!({ "insomnia": { "permissions": permissions } }).to_string())],
    );
    write(folder.path(), files);
    Plugin::load(folder.path()).unwrap()
}

/// The source of a plugin whose tag `t` has this body.
pub fn tag_source(body: &str) -> String {
    format!("exports.templateTags = [{{ name: 't', async run(context, ...args) {{ {body}\n}} }}];")
}

pub fn tag_with(permissions: Value, body: &str) -> Plugin {
    plugin(permissions, &[("index.js", &tag_source(body))])
}

pub fn tag(body: &str) -> Plugin {
    tag_with(json!({}), body)
}

pub fn can(capability: &str) -> Value {
    json!({ "capabilities": [capability] })
}

pub fn run(sandbox: &Sandbox, plugin: &Plugin) -> Result<String, Error> {
    sandbox.run_tag(plugin, "t", &[])
}

pub fn sandbox() -> Sandbox {
    Sandbox::builder().build()
}

pub fn with_timeout(milliseconds: u64) -> Builder {
    Sandbox::builder()
        .limits(Limits { timeout: Duration::from_millis(milliseconds), ..Limits::default() })
}

pub fn with_log(builder: Builder) -> (Sandbox, mpsc::Receiver<Message>) {
    let (sink, log) = mpsc::channel();
    (builder.on_message(move |_, message| drop(sink.send(message))).build(), log)
}

#[track_caller]
pub fn thrown<T: std::fmt::Debug>(result: Result<T, Error>) -> ScriptError {
    match result {
        Err(Error::Script(error)) => *error,
        other => panic!("expected an exception, got {other:?}"),
    }
}

/// A library whose one specifier gives what `body` returns.
pub fn library(name: &str, body: &str) -> Library {
    let bytecode =
        compile(name, &format!("module.exports = {{ '{name}': () => {{ {body} }} }};")).unwrap();
    Library {
        name: name.into(),
        version: "1.0.0".into(),
        modules: vec![name.into()],
        peers: vec![],
        dynamic_code: false,
        bytecode,
    }
}

pub fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn with_libraries(libraries: &[Library]) -> Builder {
    let bytes = Registry::encode(libraries);
    Sandbox::builder().registry(Registry::from_bytes(bytes.clone(), &digest(&bytes)).unwrap())
}
