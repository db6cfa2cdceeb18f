//! Turns the calls of an example or a test into calls that stand alone.

use std::collections::BTreeMap;

use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};

use super::collection::Examples;
use crate::pipeline::probe::call::{Call, Invocation, Root, Step, Value};
use crate::pipeline::probe::surface::Surface;

/// The globals that an argument may use. They are alike everywhere, and reach nothing outside.
const GLOBALS: [&str; 20] = [
    "Array",
    "BigInt",
    "Boolean",
    "Buffer",
    "Date",
    "Error",
    "JSON",
    "Map",
    "Math",
    "Number",
    "Object",
    "Promise",
    "RegExp",
    "Set",
    "String",
    "Symbol",
    "TextEncoder",
    "URL",
    "Uint8Array",
    "parseInt",
];
const LONGEST_CALL: usize = 700;

pub struct ScriptReader<'r> {
    package: &'r str,
    surface: &'r Surface,
    examples: &'r mut Examples,
    pub calls: Vec<Call>,
    /// What each name was last set to. Later snippets of a document go on from earlier ones.
    variables: BTreeMap<String, Value>,
    /// The snippet being read, unless it is TypeScript, whose functions cannot be copied.
    javascript: Option<String>,
}

impl<'r> ScriptReader<'r> {
    pub fn new(package: &'r str, surface: &'r Surface, examples: &'r mut Examples) -> Self {
        let (calls, variables) = Default::default();
        Self { package, surface, examples, calls, variables, javascript: None }
    }

    /// A snippet that does not parse, as with `…` or output in it, is read by paragraph and by line.
    pub fn read(&mut self, snippet: &str) {
        if self.parse(snippet) {
            return;
        }
        for paragraph in snippet.split("\n\n") {
            if !self.parse(paragraph) {
                for line in paragraph.lines().filter(|line| line.contains(['(', '='])) {
                    let line = line.trim_start_matches(['>', ' ']);
                    let _ = self.parse(line)
                        || line
                            .match_indices(')')
                            .rev()
                            .take(3)
                            .any(|(at, _)| self.parse(&line[..=at]));
                }
            }
        }
    }

    fn parse(&mut self, snippet: &str) -> bool {
        let options = ParseOptions {
            preserve_parens: false,
            allow_return_outside_function: true,
            ..ParseOptions::default()
        };
        [SourceType::mjs(), SourceType::ts()].into_iter().any(|language| {
            let allocator = Allocator::default();
            let parsed = Parser::new(&allocator, snippet, language).with_options(options).parse();
            let is_sound = parsed.diagnostics.is_empty();
            if is_sound {
                self.javascript = language.is_javascript().then(|| snippet.to_owned());
                self.visit_program(&parsed.program);
            }
            is_sound
        })
    }

    fn value(&self, expression: &Expression) -> Option<Value> {
        let expression = expression.get_inner_expression();
        literal(expression).or_else(|| match expression {
            Expression::ArrayExpression(list) => {
                let items = list.elements.iter().map(|item| self.value(item.as_expression()?));
                items.collect::<Option<_>>().map(Value::List)
            }
            Expression::ObjectExpression(object) => {
                let fields = object.properties.iter().filter_map(|property| {
                    let property = property.as_property()?;
                    let value =
                        self.value(&property.value).filter(|_| property.kind == PropertyKind::Init);
                    Some((property.key.static_name()?.into_owned(), value?))
                });
                Some(Value::Object(fields.collect()))
            }
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                match (self.value(&sum.left)?, self.value(&sum.right)?) {
                    (Value::Text(left), Value::Text(right)) => Some(Value::Text(left + &right)),
                    _ => None,
                }
            }
            Expression::BinaryExpression(it) if it.operator == BinaryOperator::Multiplication => {
                match (self.value(&it.left)?, self.value(&it.right)?) {
                    (Value::Number(left), Value::Number(right)) => {
                        Some(Value::Number(left * right))
                    }
                    _ => None,
                }
            }
            Expression::ArrowFunctionExpression(_) | Expression::FunctionExpression(_) => {
                Some(Value::code(self.function_source(expression).as_deref().unwrap_or("(x) => x")))
            }
            Expression::Identifier(name) if self.variables.contains_key(name.name.as_str()) => {
                self.variables.get(name.name.as_str()).cloned()
            }
            _ => self.call(expression).map(Value::Call),
        })
    }

    /// A short function that needs nothing from around it, on one line.
    fn function_source(&self, function: &Expression) -> Option<String> {
        let source = function.span().source_text(self.javascript.as_ref()?);
        let mut names = NamesOfFunction::default();
        names.visit_expression(function);
        let is_known =
            |name: &String| names.bound.contains(name) || GLOBALS.contains(&name.as_str());
        let line = Vec::from_iter(source.lines().map(str::trim)).join(" ");
        // A method has no source of its own, and a line break may have ended a statement.
        let is_whole = || {
            let allocator = Allocator::default();
            Parser::new(&allocator, &line, SourceType::cjs()).parse_expression().is_ok()
        };
        let is_plain = line.len() < 160 && !line.contains("//") && !names.loops;
        (is_plain && names.used.iter().all(is_known) && is_whole()).then_some(line)
    }

    fn arguments(&self, arguments: &[Argument]) -> Vec<Value> {
        // Examples often pass a name such as `text` that they never define.
        let value = |it: &Argument| self.value(it.as_expression()?);
        arguments.iter().map(|it| value(it).unwrap_or(Value::Text(String::new()))).collect()
    }

    fn call(&self, expression: &Expression) -> Option<Call> {
        match expression.get_inner_expression() {
            Expression::Identifier(name) => self.named(&name.name),
            Expression::AwaitExpression(it) => self.call(&it.argument),
            Expression::StaticMemberExpression(it) => self.member(&it.object, &it.property.name),
            Expression::ComputedMemberExpression(it) => match literal(&it.expression)? {
                Value::Text(name) => self.member(&it.object, &name),
                other => self.member(&it.object, &other.to_string()),
            },
            Expression::CallExpression(it) => match it.common_js_require() {
                Some(specifier) => self.required(&specifier.value),
                None => self.invocation(&it.callee, Invocation::Plain, &it.arguments),
            },
            Expression::NewExpression(it) => {
                self.invocation(&it.callee, Invocation::New, &it.arguments)
            }
            _ => None,
        }
    }

    fn invocation(
        &self,
        callee: &Expression,
        how: Invocation,
        arguments: &[Argument],
    ) -> Option<Call> {
        let call = self.call(callee)?.then(Step::Invoke(how, self.arguments(arguments)));
        (call.to_string().len() < LONGEST_CALL).then_some(call)
    }

    fn member(&self, object: &Expression, name: &str) -> Option<Call> {
        if name.starts_with('_') || matches!(name, "prototype" | "constructor") {
            return None;
        }
        match self.call(object) {
            // A default import may stand for the whole module.
            Some(holder) if holder == self.surface.main(holder.module()) => {
                self.surface.export(name).or(Some(holder.get(name)))
            }
            Some(holder) => Some(holder.get(name)),
            // Documents often leave out the line that loads the library.
            None => object.get_identifier_reference().and_then(|_| self.surface.export(name)),
        }
    }

    fn named(&self, name: &str) -> Option<Call> {
        if let Some(value) = self.variables.get(name) {
            let Value::Call(call) = value else { return None };
            return Some(call.clone());
        }
        if let Some(global) = GLOBALS.into_iter().find(|global| *global == name) {
            return Some(Call { root: Root::Global(global), steps: Vec::new() });
        }
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let is_package = letters(self.package.rsplit('/').next()?) == letters(name) || name == "_";
        let main = || self.surface.main(self.surface.first_module());
        self.surface.export(name).or_else(|| is_package.then(main))
    }

    fn required(&self, specifier: &str) -> Option<Call> {
        let specifier = specifier.trim_end_matches(".js");
        if self.surface.has_module(specifier) {
            return Some(Call::of_module(specifier));
        }
        let last = specifier.trim_end_matches('/').rsplit('/').next()?;
        let is_own = specifier.starts_with('.') || specifier.starts_with(self.package);
        let is_main =
            matches!(last, "." | ".." | "index" | "lib" | "src") || self.package.ends_with(last);
        let main = || Call::of_module(self.surface.first_module());
        is_own.then(|| self.surface.export(last).or_else(|| is_main.then(main)))?
    }

    fn bind(&mut self, name: &str, value: Option<Value>) {
        match value.filter(|value| value.to_string().len() < LONGEST_CALL) {
            Some(value) => self.variables.insert(name.to_owned(), value),
            None => self.variables.remove(name),
        };
    }

    fn record(&mut self, callee: &Expression, how: Invocation, arguments: &[Argument]) {
        let call = self.invocation(callee, how, arguments);
        let name = match (&call, callee) {
            (Some(call), _) => call.function(),
            (None, Expression::StaticMemberExpression(it)) => it.property.name.as_str(),
            _ => return,
        };
        let arguments = self.arguments(arguments);
        self.examples.add_arguments(name, arguments);
        self.calls.extend(call.filter(|call| !call.module().is_empty()));
    }
}

impl<'a> Visit<'a> for ScriptReader<'_> {
    fn visit_import_declaration(&mut self, it: &ImportDeclaration<'a>) {
        let Some(module) = self.required(&it.source.value) else { return };
        for specifier in it.specifiers.iter().flatten() {
            let imported = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    module.clone().get(&it.imported.name())
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_)
                    if module.steps.is_empty() =>
                {
                    self.surface.main(module.module())
                }
                _ => module.clone(),
            };
            self.bind(&specifier.local().name, Some(Value::Call(imported)));
        }
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        walk::walk_variable_declarator(self, it);
        let Some(value) = &it.init else { return };
        match &it.id {
            BindingPattern::BindingIdentifier(id) => self.bind(&id.name, self.value(value)),
            BindingPattern::ObjectPattern(pattern) => {
                for property in &pattern.properties {
                    if let Some((key, name)) =
                        property.key.static_name().zip(property.value.get_identifier_name())
                    {
                        self.bind(&name, self.member(value, &key).map(Value::Call));
                    }
                }
            }
            _ => {}
        }
    }

    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        walk::walk_assignment_expression(self, it);
        if let AssignmentTarget::AssignmentTargetIdentifier(id) = &it.left {
            self.bind(&id.name, self.value(&it.right));
        }
    }

    /// A statement such as `cache.set('a', 1)` prepares its object for the later ones.
    fn visit_expression_statement(&mut self, it: &ExpressionStatement<'a>) {
        walk::walk_expression_statement(self, it);
        if let Expression::CallExpression(call) = &it.expression
            && let Expression::StaticMemberExpression(method) = &call.callee
            && let Expression::Identifier(name) = &method.object
            && let Some(object) = self.named(&name.name)
            && (1..4).contains(&object.invocations().count())
        {
            let step =
                Step::Prepare(method.property.name.to_string(), self.arguments(&call.arguments));
            self.bind(&name.name, Some(Value::Call(object.then(step))));
        }
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        if it.common_js_require().is_none() {
            self.record(&it.callee, Invocation::Plain, &it.arguments);
            walk::walk_call_expression(self, it);
        }
    }

    fn visit_new_expression(&mut self, it: &NewExpression<'a>) {
        self.record(&it.callee, Invocation::New, &it.arguments);
        walk::walk_new_expression(self, it);
    }

    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        if let Some((name, value)) = it.key.static_name().zip(self.value(&it.value)) {
            self.examples.add_setting(&name, value);
        }
        walk::walk_object_property(self, it);
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        match literal(it) {
            Some(Value::Text(text)) if text.len() < 300 => drop(self.examples.texts.insert(text)),
            _ => walk::walk_expression(self, it),
        }
    }
}

#[derive(Default)]
struct NamesOfFunction {
    bound: Vec<String>,
    used: Vec<String>,
    /// Nothing counts the steps of such a loop.
    loops: bool,
}

impl<'a> Visit<'a> for NamesOfFunction {
    fn enter_node(&mut self, kind: oxc_ast::AstKind<'a>) {
        match kind {
            oxc_ast::AstKind::BindingIdentifier(it) => self.bound.push(it.name.to_string()),
            oxc_ast::AstKind::IdentifierReference(it) if it.name != "undefined" => {
                self.used.push(it.name.to_string());
            }
            _ => self.loops |= kind.is_iteration_statement(),
        }
    }
}

/// The value of a literal that has no parts.
pub fn literal(expression: &Expression) -> Option<Value> {
    Some(match expression {
        Expression::StringLiteral(it) if !it.lone_surrogates => Value::Text(it.value.to_string()),
        Expression::TemplateLiteral(it) => Value::Text(it.single_quasi()?.to_string()),
        Expression::NumericLiteral(it) => Value::Number(it.value),
        Expression::BooleanLiteral(it) => Value::Code(it.value.to_string()),
        Expression::BigIntLiteral(it) => Value::Code(format!("{}n", it.value)),
        Expression::RegExpLiteral(it) if it.regex.pattern.text.len() < 100 => {
            Value::Code(it.regex.to_string())
        }
        Expression::NullLiteral(_) => Value::code("null"),
        Expression::Identifier(it) => match it.name.as_str() {
            "undefined" => Value::code("undefined"),
            "NaN" => Value::Number(f64::NAN),
            "Infinity" => Value::Number(f64::INFINITY),
            _ => return None,
        },
        Expression::UnaryExpression(it) => match (it.operator, literal(&it.argument)?) {
            (UnaryOperator::UnaryNegation, Value::Number(number)) => Value::Number(-number),
            (UnaryOperator::LogicalNot, Value::Number(number)) => {
                Value::Code((number == 0.0).to_string())
            }
            _ => return None,
        },
        _ => return None,
    })
}
