use serde_json::{Value, json};

use super::two_libraries;
use crate::support::project::Project;

#[test]
fn new_authority_stops_every_build_until_it_is_accepted() {
    let project = two_libraries();
    let source = "exports.version = '1.1.0'; exports.get = () => fetch(require('url'));";
    project.publish("right@1.1.0", source, Value::Null);
    let before = project.files();
    project.refuses("upgrade right@1.1.0", 1).says(&["refers to fetch, url", "--accept fetch,url"]);
    project.refuses("upgrade right@1.1.0 --accept url", 1).says(&["--accept fetch`"]);
    project.run("upgrade right@1.1.0 --accept fetch,url").ok();
    let accepted = project.files();
    assert!(project.read("vendored/right/snapshot.toml").contains("globals = [\"fetch\"]"));

    project.restore(&before);
    project.edit("registry.toml", "right]\nversion = \"1.0.0\"", "right]\nversion = \"1.1.0\"");
    for command in ["regen", "upgrade left", "test right"] {
        project.refuses(command, 1).says(&["refers to fetch, url"]);
    }
    project.run("regen --accept fetch --accept url").ok();
    assert!(project.files() == accepted);

    project.edit("registry.toml", "[\"fetch\", \"url\"]", "[\n  \"url\", # reviewed\n]");
    project.refuses("check", 1).says(&["--accept fetch"]);
    project.run("regen --accept fetch").ok();
    assert!(project.read("registry.toml").contains("[\n  \"url\", # reviewed\n  \"fetch\",\n]"));
}

#[test]
fn licences_of_bundled_packages_are_held_to_the_policy() {
    let project = Project::new(&[]);
    let cases = [
        (json!("(GPL-3.0-only OR MIT)"), None),
        (json!({"type": "ISC"}), None),
        (json!("MIT AND GPL-3.0-only"), Some("does not allow")),
        (json!("GPL-2.0"), Some("does not allow")),
        (json!("SEE LICENSE IN terms.txt"), Some("no SPDX expression")),
        (json!(""), Some("declares no licence")),
    ];
    for (index, (license, refusal)) in cases.into_iter().enumerate() {
        project.publish(&format!("p{index}@1.0.0"), "exports.a = 1;", json!({"license": license}));
        let add = format!("add p{index} --sandbox-only why");
        match refusal {
            Some(message) => project.refuses(&add, 1).says(&[message]),
            None => project.run(&add).ok(),
        };
    }
    project.run("add p2 --sandbox-only why --license GPL-3.0-only").ok();
    project.run("add p5 --sandbox-only why --license NONE").ok();

    project.publish("host@1.0.0", "exports.a = 1;", json!({"dependencies": {"p3": "1"}}));
    project.run("add host --sandbox-only why").ok();
    assert!(!project.read("vendored/dist/host.NOTICES.txt").contains("p3"));
    project.publish(
        "host@2.0.0",
        "exports.a = require('p3').a;",
        json!({"dependencies": {"p3": "1"}}),
    );
    project.refuses("upgrade host", 1).says(&["p3@1.0.0 has the licence GPL-2.0"]);
}

#[test]
fn old_spellings_of_a_licence_count_and_nothing_is_guessed() {
    let project = Project::new(&[]);
    let old_list = |kinds: [&str; 2]| json!({"licenses": kinds.map(|kind| json!({"type": kind}))});
    let allowed = [
        "mit",
        "The MIT License",
        "Apache License, Version 2.0",
        "apache v2",
        "BSD 3-Clause",
        "Public Domain OR MIT",
        "(GPL or mit) and isc",
    ];
    let refused = [
        "BSD",
        "Apache",
        "UNLICENSED",
        "Public Domain",
        "Public Domain AND MIT",
        "MIT with a clause against use",
        "MIT, GPL",
        "SEE LICENSE IN terms or MIT",
    ];
    let cases = (allowed.map(|text| (json!({"license": text}), 0)).into_iter())
        .chain([(old_list(["GPL", "MIT"]), 0), (old_list(["AFLv2.1", "Apache 2.0"]), 0)])
        .chain(refused.map(|text| (json!({"license": text}), 1)))
        .chain([(old_list(["GPL", "BSD"]), 1)]);
    let empty = project.files();
    for (index, (declared, code)) in cases.enumerate() {
        let (name, shown) = (format!("p{index}"), declared.to_string());
        project.registry.publish(&name, "1.0.0", &[("index.js", "exports.a = 1;")], declared);
        let outcome = project.run(&format!("add {name} --sandbox-only why"));
        assert_eq!(outcome.code, code, "{shown}\n{}", outcome.stderr);
        assert_eq!(outcome.stderr.contains("has the licence"), code == 1);
        project.restore(&empty);
    }
    project.publish("both@1.0.0", "exports.a = 1;", json!({"license": "Custom AND mit"}));
    project.run("add both --sandbox-only why --license Custom").ok();
}

#[test]
fn a_size_cap_holds_and_notices_ship() {
    let project = two_libraries();
    let notices = project.read("vendored/dist/left.NOTICES.txt");
    assert!(notices.contains("The licence of left.") && notices.contains("The licence of pad."));
    let files = [
        ("index.js", "exports.a = 1;"),
        ("README.md", "# old\nUsage\n## License\nDo as you like."),
    ];
    project.registry.publish("old", "1.0.0", &files, json!({"license": "MIT"}));
    project.run("add old --sandbox-only why").ok();
    assert!(
        project
            .read("vendored/dist/old.NOTICES.txt")
            .ends_with("\n\n## License\nDo as you like.\n")
    );

    project.edit("registry.toml", "[libraries.left]", "[libraries.left]\nmax-size = \"100B\"");
    for command in ["regen", "check", "upgrade left"] {
        project.refuses(command, 1).says(&["above its cap of 100 B"]);
    }
    project.edit("registry.toml", "100B", "100 KiB");
    project.run("check").ok();
}
