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
fn a_nested_render_reads_templates_as_insomnia_does() {
    let variables = json!({ "a": "x", "key": "k", "obj": { "k": 1, "key": "wrong" } });
    let variables = serde_json::from_value(variables).unwrap();
    let sandbox = sandbox().with_context(Context { variables, ..Context::default() });
    let source = "exports.templateTags = [
        { name: 't', run: (context, template) => context.util.render(template) },
        { name: 'echo', run: (context, text) => text }];";
    let plugin = plugin(json!({}), &[("index.js", source)]);
    for (template, text) in [
        ("{% echo 'b64::eyJrIjoidiJ9::46b' %}", r#"{"k":"v"}"#),
        ("a{# {% echo 'b' %} #}c", "ac"),
        ("{{ obj[key] }}", "1"),
        ("{% raw %}{{ a }}{% endraw %}", "{{ a }}"),
        (r#"{"p":"100{%"}"#, r#"{"p":"100{%"}"#),
    ] {
        assert_eq!(sandbox.run_tag(&plugin, "t", &[template.into()]).unwrap(), text);
    }
}

#[test]
fn a_tag_that_is_run_directly_gets_decoded_arguments() {
    let args = ["b64::w6k=::46b".into(), "b64::::46b".into()];
    assert_eq!(sandbox().run_tag(&tag("return args"), "t", &args).unwrap(), "é,b64::::46b");
}

/// Work that grew with the square of these sizes would not end.
#[test]
fn large_templates_and_variables_render_or_meet_a_limit() {
    const TIMES: usize = 200_000;
    let variables = serde_json::from_value(json!({ "big": "é".repeat(1_000_000) })).unwrap();
    let sandbox = sandbox().with_context(Context { variables, ..Context::default() });
    let render = |template: String| sandbox.render(&template).map_err(|error| error.to_string());
    assert!(render("{{big.length}}{{big[999999]}}".repeat(TIMES)) == Ok("1000000é".repeat(TIMES)));
    let nested = render("{%raw%}".repeat(TIMES) + &"{%endraw%}".repeat(TIMES));
    assert_eq!(nested.unwrap().len(), 17 * (TIMES - 1));
    for (template, limit) in [
        (format!("{{{{ {} }}}}", "a[".repeat(TIMES)), "at most 256 members"),
        (format!("{{% t {} %}}", "1,".repeat(TIMES)), "at most 256 arguments"),
        ("{{ _[big] }}".into(), "at most 4096 bytes"),
        ("{{ big }}".repeat(TIMES), "result too large"),
    ] {
        assert!(render(template).unwrap_err().contains(limit), "{limit}");
    }
}

#[test]
fn a_fault_names_its_line_and_cause() {
    for (fault, cause) in [
        ("{{ nope }}", "'nope' is not defined"),
        ("{% u %}", "no plugin has the tag 'u'"),
        ("{% t 'a' 'b' %}", "expected a comma"),
        ("{% t 'a %}", "no closing '"),
        ("}} {{ token", "the template ends"),
        ("{{ _['a b'].list[1] }}", "is null"),
        ("{{ token }} {# ", "no closing #}"),
        ("#} {{ token }}", "closes no comment"),
        ("{% raw %}", "has no {% endraw %}"),
        ("{{ token | upper }}", "a filter is not supported"),
        ("{{ token.trim() }}", "a call or a group in ( ) is not supported"),
        ("{{ token ~ 'a' }}", "the operator ~ is not supported"),
        ("{{ 1 if token else 2 }}", "the operator if is not supported"),
        ("{{ _.a-b }}", "write a name with a - as _['a-b']"),
        ("{% a-b %}", "a - in a tag's name"),
        ("{% if token %}{% endif %}", "{% if %} is not supported"),
        ("{% t a=1 %}", "a keyword argument is not supported"),
        ("{% t [1] %}", "a list in [ ] is not supported"),
        ("{% t 1e3 %}", "1e3 is not supported as a number"),
        ("{% t token.trim %}", "'trim' is not supported"),
        ("{% t range %}", "the built-in range is not supported"),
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

#[test]
fn a_busy_pool_does_not_decide_who_owns_a_tag() {
    let (entered, is_busy) = std::sync::mpsc::channel();
    let (free, freed) = async_channel::unbounded::<()>();
    let sandbox = with_timeout(1000)
        .max_workers(1)
        .answer(move |_: sandbox_runtime::calls::Alert, call| {
            let (waiting, freed) = (call.waiting_for_person(), freed.clone());
            entered.send(()).unwrap();
            async move { Ok(freed.recv().await.map(|()| drop(waiting))?) }
        })
        .build();
    let (first, second) = (tag("return 'first'"), tag("return 'second'"));
    assert_eq!(sandbox.with_plugins([second.clone()]).render("{% t %}").unwrap(), "second");
    let both = sandbox.with_plugins([first, second]);
    std::thread::scope(|scope| {
        scope.spawn(|| run(&sandbox, &tag_with(can("app"), "await context.app.alert()")).unwrap());
        is_busy.recv().unwrap();
        let rendered = both.render("{% t %}");
        free.try_send(()).unwrap();
        assert!(matches!(rendered, Err(Error::Timeout(_))), "{rendered:?}");
    });
    assert!(both.render("{% t %}").unwrap_err().to_string().contains("both"));
}
