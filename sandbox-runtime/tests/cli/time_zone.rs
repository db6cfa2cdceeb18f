//! Where the zone of local time comes from.

use serde_json::Value;

use crate::support::{Run, Scratch};

const OFFSETS: &str =
    "return [0, 6].map((month) => new Date(2020, month).getTimezoneOffset()).join();";

/// A TZif file of a zone that is always this far east of UTC.
fn fixed_zone(seconds: i32) -> Vec<u8> {
    let counts = [0_u32, 0, 0, 0, 1, 4].map(u32::to_be_bytes).concat();
    [b"TZif".as_slice(), &[0; 16], &counts, &seconds.to_be_bytes(), b"\0\0OWN\0"].concat()
}

#[test]
fn the_zone_is_found_by_name_by_file_and_by_rule() {
    let scratch = Scratch::with_tag(Value::Null, OFFSETS);
    for name in ["zones/Own/Zone", "zones/Asia/Tokyo", "copy"] {
        scratch.write(name, fixed_zone(4500));
    }
    scratch
        .write("zoneinfo/Europe/Berlin", "")
        .write("zones/Broken", "TZif")
        .write("other", fixed_zone(60));
    std::os::unix::fs::symlink(scratch.path("zoneinfo/Europe/Berlin"), scratch.path("link"))
        .unwrap();
    let path = |name| format!(":{}", scratch.path(name).display());
    for (zone, offsets) in [
        ("America/New_York", "300,240"),
        (":posix/America/New_York", "300,240"),
        ("Own/Zone", "-75,-75"),
        // As in Node, a zone's name counts for more than the system's file of that name.
        ("Asia/Tokyo", "-540,-540"),
        (&path("link"), "-60,-120"),
        (&path("copy"), "-540,-540"),
        (&path("other"), "-1,-1"),
        ("JST-9", "-540,-540"),
        ("EST5EDT,M3.2.0,M11.1.0", "300,240"),
        ("", "0,0"),
        ("No/Such_Zone", "0,0"),
        ("america/new_york", "0,0"),
        ("Broken", "0,0"),
        ("Own", "0,0"),
    ] {
        let mut command = scratch.command("run p t");
        let run = Run::of(command.env("TZ", zone).env("TZDIR", scratch.path("zones"))).ok();
        assert_eq!(run.stdout.trim(), offsets, "{zone}");
    }
}
