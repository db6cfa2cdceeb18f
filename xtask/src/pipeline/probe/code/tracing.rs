//! Writes the traced copy of a bundle, which counts its steps and reports to `js/driver.js`.

use oxc_span::Span;

/// The driver packs a point into one character, below the surrogates. Later points share numbers.
pub const MOST_POINTS: usize = 0xd800 - 32;

const STEP: &str = "--$$steps<0&&$$stop()";

/// Code to insert, by position. Of two insertions at one place, the earlier comes first.
#[derive(Default)]
pub struct Tracing(Vec<(u32, String)>);

impl Tracing {
    pub fn before_statement(&mut self, start: u32, point: usize, is_step: bool) {
        self.0.push((start, format!(";{};", report(point, is_step))));
    }

    pub fn open_statement(&mut self, span: Span, point: usize, is_step: bool) {
        self.0.push((span.start, format!("{{{};", report(point, is_step))));
    }

    pub fn close_statement(&mut self, span: Span) {
        self.0.push((span.end, "}".into()));
    }

    pub fn open_expression(&mut self, span: Span, point: usize, is_step: bool) {
        self.0.push((span.start, format!("({},", report(point, is_step))));
    }

    pub fn open_thrown(&mut self, span: Span) {
        self.0.push((span.start, " $$throws(".into()));
    }

    pub fn close_expression(&mut self, span: Span) {
        self.0.push((span.end, ")".into()));
    }

    pub fn apply(mut self, bundle: &str, points: usize) -> String {
        self.0.sort_by_key(|(at, _)| *at);
        let mut traced = format!(
            "var $$steps, {{ $$passed, $$pass, $$stop, $$throws }} = __probeTrace({points}, \
             (steps) => [$$steps, $$steps = steps][0]);"
        );
        let mut from = 0;
        for (at, code) in &self.0 {
            traced.extend([&bundle[from..*at as usize], code]);
            from = *at as usize;
        }
        traced + &bundle[from..]
    }
}

fn report(point: usize, is_step: bool) -> String {
    let point = point % MOST_POINTS;
    let pass = format!("$$passed[{point}]||$$pass({point})");
    if is_step { format!("{STEP},{pass}") } else { pass }
}
