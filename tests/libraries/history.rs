//! With real libraries, a call gives what a new worker gives, whatever was called before.

use std::collections::BTreeMap;

use sandbox_runtime::{Plugin, Registry, Sandbox};
use serde::Deserialize;
use serde_json::json;

use crate::support::project::Project;

/// Each list is the arguments of `add`, for a package with no dependency.
fn registry_of<'a>(project: &Project, libraries: impl Iterator<Item = &'a str>) -> Registry {
    for arguments in libraries {
        project.mirror(arguments.split(' ').next().unwrap());
        project.run(&format!("add {arguments} --sandbox-only tests")).ok();
    }
    Registry::open_project(&project.root).unwrap()
}

fn plugin(project: &Project, registry: &Registry, top: &str, body: &str) -> Plugin {
    let modules: Vec<_> = registry.modules().collect();
    let manifest = json!({ "insomnia": { "permissions": { "modules": modules } } });
    project.write("plugin/package.json", manifest.to_string());
    let tag = format!("{{ name: 't', async run(context, ...args) {{\n{body}\n}} }}");
    project.write("plugin/index.js", format!("{top}\nexports.templateTags = [{tag}];"));
    Plugin::load(project.root.join("plugin")).unwrap()
}

#[derive(Deserialize)]
struct ColdWarmCase {
    name: String,
    libraries: Vec<Vec<String>>,
    top: String,
    probe: String,
    earlier: String,
    argument: String,
    /// Node's answer for `argument`, in a new process.
    expect: String,
}

#[test]
fn earlier_calls_do_not_change_an_answer() {
    let cases: Vec<ColdWarmCase> =
        serde_json::from_str(include_str!("../fixtures/cold-warm.json")).unwrap();
    let project = Project::new(&[]);
    let libraries = cases.iter().flat_map(|case| &case.libraries).map(|words| words.join(" "));
    let registry = registry_of(&project, libraries.collect::<Vec<_>>().iter().map(|it| &**it));
    for ColdWarmCase { name, top, probe, earlier, argument, expect, .. } in cases {
        let plugin = plugin(&project, &registry, &top, &probe);
        for earlier_calls in [0, 3] {
            let sandbox = Sandbox::builder().registry(registry.clone()).build();
            let call = |argument: &str| sandbox.run_tag(&plugin, "t", &[argument.into()]).unwrap();
            (0..earlier_calls).for_each(|_| drop(call(&earlier)));
            assert_eq!(call(&argument), expect, "{name}, after {earlier_calls} calls");
        }
    }
}

const LIBRARIES: [&str; 10] = [
    "moment@2.30.1 --module moment --module moment/locale/fr",
    "dayjs@1.11.13 --module dayjs --module dayjs/locale/de --module dayjs/plugin/utc",
    "uuid@11.1.1",
    "reflect-metadata@0.2.2",
    "lodash@4.17.21 --dynamic-code",
    "big.js@6.2.2",
    "decimal.js@10.4.3",
    "mustache@4.2.0",
    "semver@7.6.3",
    "marked@12.0.2",
];

/// Half of these change a library or the globals, and half would show that.
const STATEMENTS: [&str; 20] = [
    "void require('moment/locale/fr')",
    "require('moment').utc(0).format('MMMM')",
    "void require('dayjs').extend(require('dayjs/plugin/utc'))",
    "void require('dayjs/locale/de')",
    "[typeof require('dayjs').utc, require('dayjs')('2020-03-15').locale('de').format('MMMM')]",
    "void (crypto.randomUUID = require('crypto').randomUUID = () => 'fixed')",
    "require('uuid').v4() === 'fixed'",
    "void require('reflect-metadata')",
    "[typeof Reflect.getMetadata, Object.keys(globalThis)]",
    "[require('lodash').uniqueId(), require('lodash').random(1e15) === 0]",
    "void (Math.random = () => 0)",
    "void (require('big.js').DP = 3)",
    "require('big.js')(1).div(3)",
    "void require('decimal.js').set({ precision: 4 })",
    "require('decimal.js').sqrt(2)",
    "void (require('mustache').escape = (text) => text)",
    "require('mustache').render('{{a}}', { a: '<' })",
    "require('semver').satisfies('1.2.3', '^1.1')",
    "void require('marked').marked.use({ breaks: true })",
    "require('marked').marked.parse('a\\nb')",
];

#[test]
#[ignore = "takes a minute; run with --ignored"]
fn ten_thousand_random_calls_give_what_new_workers_give() {
    let project = Project::new(&[]);
    let registry = registry_of(&project, LIBRARIES.into_iter());
    let steps = STATEMENTS.map(|statement| format!("() => {statement}")).join(",\n");
    let body = "return JSON.stringify(args.map((at) => steps[at]()))";
    let tops = ["", "require('moment'); require('big.js');", "require('lodash'); require('uuid');"];
    let plugins = tops
        .map(|top| plugin(&project, &registry, &format!("{top} const steps = [{steps}];"), body));
    let new = || Sandbox::builder().registry(registry.clone()).build();
    let (used, mut random, mut when_new) = (new(), fastrand::Rng::with_seed(12), BTreeMap::new());
    for _ in 0..10_000 {
        let plugin = random.usize(..plugins.len());
        let steps: Vec<_> =
            (0..random.u8(1..3)).map(|_| random.usize(..STATEMENTS.len())).collect();
        let args: Vec<_> = steps.iter().map(|&step| step.into()).collect();
        let call = |sandbox: &Sandbox| sandbox.run_tag(&plugins[plugin], "t", &args).unwrap();
        let expected = when_new.entry((plugin, steps.clone())).or_insert_with(|| call(&new()));
        assert_eq!(call(&used), *expected, "plugin {plugin}, steps {steps:?}");
    }
}
