//! Compiles `js/` to bytecode, so that no worker spends its start parsing it.

#[path = "src/compile.rs"]
#[allow(dead_code)]
mod compile;

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=js");
    let out = env::var("OUT_DIR")?;
    let mut table = String::from("&[\n");
    for (index, entry) in walkdir::WalkDir::new("js").sort_by_file_name().into_iter().enumerate() {
        let path = entry?.into_path();
        let Some(name) =
            path.strip_prefix("js")?.to_str().and_then(|name| name.strip_suffix(".js"))
        else {
            continue;
        };
        let script = compile::wrap("", &fs::read_to_string(&path)?);
        let bytecode =
            compile::to_bytecode(&format!("sandbox:{name}"), &script, compile::SourceText::Strip)?;
        fs::write(Path::new(&out).join(index.to_string()), bytecode)?;
        writeln!(table, r#"("{name}", include_bytes!(concat!(env!("OUT_DIR"), "/{index}"))),"#)?;
    }
    Ok(fs::write(Path::new(&out).join("scripts.rs"), table + "]")?)
}
