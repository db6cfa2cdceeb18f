//! A token goes to its own origin, and nowhere else.

use loopback_registry::{Fault, HttpAnswer, LoopbackRegistry};
use serde_json::json;

use super::world::{TestWorld, assert_says, key};

fn authorizations(registry: &LoopbackRegistry) -> Vec<Option<String>> {
    registry.requests().iter().map(|it| it.header("authorization").map(str::to_owned)).collect()
}

#[test]
fn sends_each_kind_of_credential() {
    for (settings, header) in [
        ("KEY:_authToken=${TOKEN}", "Bearer s3cret"),
        ("KEY:_authToken=12345", "Bearer 12345"),
        ("KEY:_authToken=\"a#b;c=\"", "Bearer a#b;c="),
        ("KEY:_authToken=\\${TOKEN}", "Bearer ${TOKEN}"),
        ("${PREFIX}:_authToken=t", "Bearer t"),
        ("KEY:_authToken=short\nKEYleft/:_authToken=long", "Bearer long"),
        ("KEY:_authToken=own\nKEYle:_authToken=neighbour", "Bearer own"),
        ("KEY:_auth=bWU6cEBzcw==", "Basic bWU6cEBzcw=="),
        ("KEY:username=me\nKEY:_password=cEBzcw==", "Basic bWU6cEBzcw=="),
        ("registry=http://me:p%40ss@HOST", "Basic bWU6cEBzcw=="),
    ] {
        let mut world = TestWorld::new();
        let key = key(&world.registry);
        world.set("TOKEN", "s3cret\n");
        world.set("PREFIX", key.trim_end_matches('/'));
        world.npmrc(&settings.replace("KEY", &key).replace("HOST", &key[2..]));
        world.registry.require_authorization(header);
        assert_eq!(world.fetch_left().ok(), Some(world.left), "{settings}");
    }
}

#[test]
fn another_origin_gets_no_token() {
    for (start, by_redirect) in [LoopbackRegistry::start, LoopbackRegistry::start_tls]
        .into_iter()
        .flat_map(|start| [(start, true), (start, false)])
    {
        let (world, elsewhere) = (TestWorld::around(start()), TestWorld::around(start()));
        let url = elsewhere.registry.url();
        let mut settings = format!("{}:_authToken=s3cret\n", key(&world.registry));
        if url.starts_with("https") {
            let [ours, theirs] = [&world, &elsewhere].map(|it| json!(it.registry.certificate()));
            settings += &format!("ca[]={ours}\nca[]={theirs}");
        }
        world.npmrc(&settings);
        world.registry.require_authorization("Bearer s3cret");
        if by_redirect {
            world.registry.fail(".tgz", 1, Fault::RedirectTo(url));
        } else {
            let patch = json!({"dist": {"tarball": format!("{url}left/-/1.0.0.tgz")}});
            world.registry.edit_metadata("left", "1.0.0", patch);
        }
        assert_eq!(world.fetch_left().unwrap(), world.left);
        assert_eq!(authorizations(&elsewhere.registry), [None]);
    }
}

#[test]
fn a_redirect_within_the_origin_keeps_the_token() {
    let world = TestWorld::new();
    world.npmrc(&format!("{}:_authToken=s3cret", key(&world.registry)));
    world.registry.fail(".tgz", 1, Fault::RedirectTo("/".into()));
    world.fetch_left().unwrap();
    assert_eq!(authorizations(&world.registry), vec![Some("Bearer s3cret".into()); 3]);
}

#[test]
fn a_registry_cannot_make_another_s_token_travel_in_clear() {
    let (world, other) = (TestWorld::new(), TestWorld::new());
    world.npmrc(&format!("{}:_authToken=s3cret", key(&other.registry)));
    world.registry.fail(".tgz", 1, Fault::RedirectTo(other.registry.url()));
    world.fetch_left().unwrap();
    assert_eq!(authorizations(&other.registry), [None]);
}

#[test]
fn an_unset_variable_matters_only_to_a_registry_that_wants_it() {
    let world = TestWorld::new();
    world.npmrc(&format!("{}:_authToken=${{NPM_TOKEN}}", key(&world.registry)));
    world.fetch_left().unwrap();
    assert_eq!(authorizations(&world.registry), [None, None]);
    let hint = "${NPM_TOKEN}, which is not set";
    assert_says(&world.online().packument("private").unwrap_err(), &["not found", hint]);
    world.registry.require_authorization("Bearer s3cret");
    assert_says(&world.fetch_left().unwrap_err(), &["401", hint]);
}

#[test]
fn no_error_shows_a_secret() {
    let echo = HttpAnswer::json(&json!({"versions": "Bearer s3cret"}));
    let faults = [401, 404, 503].map(Fault::Status).into_iter();
    for fault in faults.chain([Fault::RedirectTo("/?s3cret&".into()), Fault::Answer(echo)]) {
        let world = TestWorld::new();
        world.registry.fail("/", usize::MAX, fault);
        for settings in [
            "KEY:_authToken=s3cret",
            "KEY:_authToken=\"s3cret\\nx\"",
            "KEY:username=me\nKEY:_password=s3cret!",
            "registry=http://me:s3cret@HOSTs3cret/",
            "registry=ftp://me:s3cret@HOST",
            "proxy=http://me:s3cret@[",
        ] {
            let key = key(&world.registry);
            world.npmrc(&settings.replace("KEY", &key).replace("HOST", &key[2..]));
            let error = world.fetch_left().unwrap_err();
            let shown = format!("{error} {error:?} {:?}", error.hint());
            assert!(!shown.contains("s3cret"), "{shown}");
        }
    }
}
