use sandbox_runtime::{Context, Error, Sandbox};
use serde_json::json;

use crate::support::*;

fn renderer() -> Sandbox {
    let variables =
        serde_json::from_value(json!({ "token": "{{ x }}", "a b": { "list": [1, null] } }))
            .unwrap();
    sandbox()
        .with_context(Context { variables, ..Context::default() })
        .with_plugins([tag("return JSON.stringify(args)")])
}

#[test]
fn tags_and_variables_expand_once() {
    let template = "{ é {{token}} {{ _.token }} {{ _['a b'].list[0] }}\r\n{% t 'it\\'s %}', \"2\", -1.5,true , _.token %}{%t%}";
    assert_eq!(
        renderer().render(template).unwrap(),
        "{ é {{ x }} {{ x }} 1\r\n[\"it's %}\",\"2\",-1.5,true,\"{{ x }}\"][]"
    );
}

#[test]
fn a_fault_names_its_line_and_cause() {
    for (fault, cause) in [
        ("{{ nope }}", "'nope' is not defined"),
        ("{% u %}", "no plugin has the tag 'u'"),
        ("{% t 'a' 'b' %}", "expected a comma"),
        ("{% t 'a %}", "no closing '"),
        ("{{ token", "the template ends"),
    ] {
        let Err(Error::Template(error)) = renderer().render(&format!("\n{fault}")) else {
            panic!("{fault}")
        };
        assert!(error.line == 2 && error.message.contains(cause), "{error}");
    }
    assert!(
        sandbox()
            .with_plugins([tag(""), tag("")])
            .render("{% t %}")
            .unwrap_err()
            .to_string()
            .contains("both")
    );
}

#[test]
fn a_nested_tag_gets_only_the_grants_that_both_plugins_hold() {
    let probe = "exports.templateTags = [{ name: 'inner', run(context) {
        let module = 'events'; try { require('events'); } catch { module = ''; }
        return [!!context.store, !!context.app, !!context.network, module]; } }];";
    let inner = plugin(
        json!({ "capabilities": ["storage", "app"], "modules": ["events"] }),
        &[("index.js", probe)],
    );
    let outer = tag_with(
        json!({ "capabilities": ["app", "network"] }),
        "return context.util.render('{% inner %}')",
    );
    let sandbox = sandbox().with_plugins([inner, outer]);
    assert_eq!(
        sandbox.render("{% inner %} {% t %} {% inner %}").unwrap(),
        "true,true,false,events false,true,false, true,true,false,events"
    );
}

#[test]
fn nested_renders_neither_deadlock_one_worker_nor_go_on_for_ever() {
    let sandbox = Sandbox::builder().max_workers(1).build();
    let plugin = tag("return args[0] ? context.util.render(`.{% t ${args[0] - 1} %}`) : 'end'");
    assert_eq!(sandbox.run_tag(&plugin, "t", &[3.into()]).unwrap(), "...end");
    assert!(
        thrown(sandbox.run_tag(&plugin, "t", &[99.into()]))
            .message
            .contains("render depth limit is 8")
    );
}

#[test]
fn a_broken_plugin_fails_only_the_tags_that_no_other_has() {
    let sandbox =
        sandbox().with_plugins([plugin(json!({}), &[("index.js", "(")]), tag("return 1")]);
    assert_eq!(sandbox.render("{% t %}").unwrap(), "1");
    assert_eq!(thrown(sandbox.render("{% u %}")).name, "SyntaxError");
}

#[test]
fn a_broken_plugin_is_not_loaded_again_for_every_tag() {
    let (sandbox, log) = with_log(Sandbox::builder());
    let sandbox = sandbox.with_plugins([
        plugin(json!({}), &[("index.js", "console.log(); throw 1")]),
        tag("return 1"),
    ]);
    for _ in 0..2 {
        assert_eq!(sandbox.render("{% t %}{% t %}").unwrap(), "11");
    }
    assert_eq!(log.try_iter().count(), 1);
}
