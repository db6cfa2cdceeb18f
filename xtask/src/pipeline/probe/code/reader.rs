//! Reads a bundle into its [`Outline`], in one walk that also places the tracing.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::{ScopeFlags, Scoping, SemanticBuilder};
use oxc_span::GetSpan;

use super::outline::{FunctionOutline, Outline, Piece, Variable, Word};
use super::tracing::Tracing;
use crate::pipeline::probe::call::Value;
use crate::pipeline::probe::examples::literal;
use crate::pipeline::syntax::{self, ParseError};

pub fn read_outline(bundle: &str) -> Result<Outline, ParseError> {
    syntax::parse(bundle, |program| {
        let semantic = SemanticBuilder::new().build(program).semantic;
        let mut reader = Reader {
            scoping: semantic.scoping(),
            outline: Outline::default(),
            tracing: Tracing::default(),
            function: 0,
            point: 0,
            piece: 0,
            next_name: None,
            is_muted: false,
        };
        reader.outline.functions.push(FunctionOutline::default());
        reader.outline.points.push(0);
        reader.piece(None, |reader| reader.visit_program(program));
        let Reader { mut outline, tracing, .. } = reader;
        outline.traced = tracing.apply(bundle, outline.points.len());
        outline
    })
}

struct Reader<'s> {
    scoping: &'s Scoping,
    outline: Outline,
    tracing: Tracing,
    function: usize,
    point: usize,
    piece: usize,
    /// What the function that comes next is assigned to.
    next_name: Option<(String, Option<Variable>)>,
    /// Set inside code whose literals are no input, such as an error's message.
    is_muted: bool,
}

impl Reader<'_> {
    fn hash(&mut self, bytes: &[u8]) {
        let hash = &mut self.outline.pieces[self.piece].hash;
        for &byte in bytes {
            *hash = mix(*hash, byte.into());
        }
    }

    fn word(&mut self, word: Word) {
        if !self.is_muted {
            self.outline.words.push((word, self.piece));
        }
    }

    fn text(&mut self, text: &str) {
        if is_version(text) {
            self.outline.versions.insert(text.to_owned());
        } else {
            self.hash(text.as_bytes());
            self.word(Word::Text(text.to_owned()));
        }
    }

    /// Reads a table that the code holds as JSON text.
    fn json(&mut self, value: &serde_json::Value) {
        match value {
            serde_json::Value::Object(entries) => {
                for (key, value) in entries {
                    self.piece(None, |reader| {
                        reader.text(key);
                        reader.json(value);
                    });
                }
            }
            serde_json::Value::Array(items) => items.iter().for_each(|item| self.json(item)),
            serde_json::Value::String(text) => self.text(text),
            other => self.hash(other.to_string().as_bytes()),
        }
    }

    fn muted(&mut self, read: impl FnOnce(&mut Self)) {
        let was_muted = std::mem::replace(&mut self.is_muted, true);
        read(self);
        self.is_muted = was_muted;
    }

    /// Reads a piece, and gives its hash.
    fn piece(&mut self, defines: Option<Variable>, read: impl FnOnce(&mut Self)) -> u64 {
        let outer = std::mem::replace(&mut self.piece, self.outline.pieces.len());
        let (point, function) = (self.point, self.function);
        self.outline.pieces.push(Piece { hash: 0, point, function, defines });
        read(self);
        let hash = self.outline.pieces[self.piece].hash;
        let function = &mut self.outline.functions[function];
        function.hash = mix(function.hash, hash);
        self.piece = outer;
        hash
    }

    /// Reads a piece that gives `value` a name. The piece around it changes when it does.
    fn binding(
        &mut self,
        name: Option<&str>,
        variable: Option<Variable>,
        value: Option<&Expression>,
        read: impl FnOnce(&mut Self),
    ) {
        let is_function = value.is_some_and(Expression::is_function);
        self.next_name = name.filter(|_| is_function).map(|it| (it.to_owned(), variable.clone()));
        let start = self.outline.words.len();
        let hash = self.piece(variable.clone(), read);
        self.hash(&hash.to_le_bytes());
        let words = start..self.outline.words.len();
        // What a module's wrapper holds is no value of its variable.
        let is_wrapper =
            name.is_some_and(|it| it.starts_with("require_") || it.starts_with("init_"));
        if let Some(variable) =
            variable.filter(|_| !is_function && !is_wrapper && !words.is_empty())
        {
            self.outline.definitions.entry(variable).or_default().push(words);
        }
    }

    fn setting(&mut self, name: &str, value: &Expression) {
        self.outline.settings.extend(literal(value).map(|value| (name.to_owned(), value)));
    }

    fn new_point(&mut self) -> usize {
        self.point = self.outline.points.len();
        self.outline.points.push(self.function);
        self.point
    }

    fn function(&mut self, own: Option<&BindingIdentifier>, read: impl FnOnce(&mut Self)) {
        let own = own.map(|id| (id.name.to_string(), Some(Variable::Declared(id.symbol_id()))));
        let (name, variable) = self.next_name.take().or(own).unwrap_or_default();
        let outer = (self.function, self.point);
        let start = self.outline.words.len();
        self.function = self.outline.functions.len();
        self.outline.functions.push(FunctionOutline { name, variable, hash: 0, words: 0..0 });
        self.new_point();
        self.piece(None, read);
        self.outline.functions[self.function].words = start..self.outline.words.len();
        (self.function, self.point) = outer;
    }

    /// Reads an expression that is not always evaluated.
    fn branch(&mut self, expression: &Expression) {
        let outer = self.point;
        let point = self.new_point();
        self.tracing.open_expression(expression.span(), point, false);
        self.visit_expression(expression);
        self.tracing.close_expression(expression.span());
        self.point = outer;
    }

    /// Reads the body of a branch or a loop.
    fn body(&mut self, statement: &Statement, repeats: bool) {
        let outer = self.point;
        let point = self.new_point();
        self.tracing.open_statement(statement.span(), point, repeats);
        self.visit_statement(statement);
        self.tracing.close_statement(statement.span());
        self.point = outer;
    }

    fn variable(&self, name: &IdentifierReference) -> Option<Variable> {
        self.scoping.get_reference(name.reference_id()).symbol_id().map(Variable::Declared)
    }
}

impl<'a> Visit<'a> for Reader<'_> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        self.hash(&[kind.ty() as u8]);
        match kind {
            AstKind::StringLiteral(it) if !it.lone_surrogates => self.text(&it.value),
            AstKind::StringLiteral(it) => self.hash(it.value.as_bytes()),
            AstKind::TemplateElement(it) => self.text(&it.value.cooked.unwrap_or(it.value.raw)),
            AstKind::NumericLiteral(it) => {
                self.hash(&it.value.to_le_bytes());
                self.word(Word::Number(it.value.to_bits()));
            }
            AstKind::RegExpLiteral(it) => {
                let (source, flags) =
                    (it.regex.pattern.text.to_string(), it.regex.flags.to_string());
                self.hash(format!("{source}/{flags}").as_bytes());
                self.word(Word::Pattern(source, flags));
            }
            AstKind::IdentifierReference(it) => {
                let name = it.name.trim_end_matches(|c: char| c.is_ascii_digit());
                self.hash(if name.len() > 2 { name.as_bytes() } else { b"" });
                self.variable(it).into_iter().for_each(|it| self.word(Word::Mention(it)));
            }
            AstKind::IdentifierName(it) => self.hash(it.name.as_bytes()),
            AstKind::BigIntLiteral(it) => self.hash(it.value.as_bytes()),
            AstKind::BooleanLiteral(it) => self.hash(&[it.value.into()]),
            AstKind::BinaryExpression(it) => self.hash(&[it.operator as u8]),
            AstKind::LogicalExpression(it) => self.hash(&[it.operator as u8]),
            AstKind::UnaryExpression(it) => self.hash(&[it.operator as u8]),
            AstKind::UpdateExpression(it) => self.hash(&[it.operator as u8, it.prefix.into()]),
            AstKind::AssignmentExpression(it) => self.hash(&[it.operator as u8]),
            _ => {}
        }
    }

    fn visit_directive(&mut self, _: &Directive<'a>) {}

    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        self.function(it.id.as_ref(), |reader| walk::walk_function(reader, it, flags));
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.function(None, |reader| {
            let expression = it.body.as_expression().map(GetSpan::span);
            expression.inspect(|&span| reader.tracing.open_expression(span, reader.point, true));
            walk::walk_arrow_function_expression(reader, it);
            expression.inspect(|&span| reader.tracing.close_expression(span));
        });
    }

    fn visit_function_body(&mut self, it: &FunctionBody<'a>) {
        let start = it.directives.last().map_or(it.span.start + 1, |last| last.span.end);
        self.tracing.before_statement(start, self.point, true);
        walk::walk_function_body(self, it);
    }

    fn visit_statements(&mut self, statements: &oxc_allocator::Vec<'a, Statement<'a>>) {
        let (outer, mut may_have_left) = (self.point, false);
        for statement in statements {
            if may_have_left {
                let point = self.new_point();
                self.tracing.before_statement(statement.span().start, point, false);
            }
            self.visit_statement(statement);
            may_have_left = statement.is_iteration_statement()
                || matches!(statement, Statement::IfStatement(_) | Statement::SwitchStatement(_));
        }
        self.point = outer;
    }

    fn visit_statement(&mut self, it: &Statement<'a>) {
        self.piece(None, |reader| walk::walk_statement(reader, it));
    }

    fn visit_if_statement(&mut self, it: &IfStatement<'a>) {
        self.visit_expression(&it.test);
        self.body(&it.consequent, false);
        it.alternate.iter().for_each(|alternate| self.body(alternate, false));
    }

    fn visit_for_statement(&mut self, it: &ForStatement<'a>) {
        it.init.iter().for_each(|init| self.visit_for_statement_init(init));
        it.test.iter().chain(&it.update).for_each(|part| self.visit_expression(part));
        self.body(&it.body, true);
    }

    fn visit_for_in_statement(&mut self, it: &ForInStatement<'a>) {
        self.visit_expression(&it.right);
        self.body(&it.body, true);
    }

    fn visit_for_of_statement(&mut self, it: &ForOfStatement<'a>) {
        self.visit_expression(&it.right);
        self.body(&it.body, true);
    }

    fn visit_while_statement(&mut self, it: &WhileStatement<'a>) {
        self.visit_expression(&it.test);
        self.body(&it.body, true);
    }

    fn visit_do_while_statement(&mut self, it: &DoWhileStatement<'a>) {
        self.body(&it.body, true);
        self.visit_expression(&it.test);
    }

    fn visit_switch_case(&mut self, it: &SwitchCase<'a>) {
        let outer = self.point;
        if let Some(first) = it.consequent.first() {
            let point = self.new_point();
            self.tracing.before_statement(first.span().start, point, false);
        }
        self.piece(None, |reader| walk::walk_switch_case(reader, it));
        self.point = outer;
    }

    fn visit_catch_clause(&mut self, it: &CatchClause<'a>) {
        let outer = self.point;
        let point = self.new_point();
        self.tracing.before_statement(it.body.span.start + 1, point, false);
        walk::walk_catch_clause(self, it);
        self.point = outer;
    }

    fn visit_throw_statement(&mut self, it: &ThrowStatement<'a>) {
        self.tracing.open_thrown(it.argument.span());
        self.muted(|reader| walk::walk_throw_statement(reader, it));
        self.tracing.close_expression(it.argument.span());
    }

    fn visit_conditional_expression(&mut self, it: &ConditionalExpression<'a>) {
        self.visit_expression(&it.test);
        self.branch(&it.consequent);
        self.branch(&it.alternate);
    }

    fn visit_logical_expression(&mut self, it: &LogicalExpression<'a>) {
        self.hash(&[it.operator as u8]);
        if let Expression::StaticMemberExpression(member) = &it.left {
            self.setting(&member.property.name, &it.right);
        }
        self.visit_expression(&it.left);
        self.branch(&it.right);
    }

    fn visit_binary_expression(&mut self, it: &BinaryExpression<'a>) {
        for (one, other) in [(&it.left, &it.right), (&it.right, &it.left)] {
            match one {
                Expression::StaticMemberExpression(member) if it.operator.is_equality() => {
                    self.setting(&member.property.name, other);
                }
                Expression::UnaryExpression(unary) if unary.operator.is_typeof() => {
                    self.hash(&[it.operator as u8]);
                    self.visit_expression(one);
                    return self.muted(|reader| reader.visit_expression(other));
                }
                _ => {}
            }
        }
        walk::walk_binary_expression(self, it);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        // The name of a method is no name of an option.
        let Expression::StaticMemberExpression(method) = &it.callee else {
            return walk::walk_call_expression(self, it);
        };
        let first = it.arguments.first().and_then(|first| literal(first.as_expression()?));
        match (method.property.name.as_str(), literal(&method.object), first) {
            ("split", Some(Value::Text(list)), Some(Value::Text(separator))) => {
                list.split(&separator).for_each(|item| self.word(Word::Text(item.to_owned())));
            }
            ("parse", _, Some(Value::Text(json))) => {
                self.json(&serde_json::from_str(&json).unwrap_or_default())
            }
            _ => {}
        }
        walk::walk_static_member_expression(self, method);
        self.visit_arguments(&it.arguments);
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        let holder = match &it.object {
            Expression::Identifier(name) => name.name.as_str(),
            Expression::StaticMemberExpression(member) => member.property.name.as_str(),
            _ => "",
        };
        let name = it.property.name.as_str();
        if !matches!(name, "length" | "prototype" | "exports" | "default" | "__esModule") {
            self.word(Word::Name(name.to_owned(), looks_like_options(holder)));
        }
        if holder.starts_with(['_', 'i']) || holder.ends_with("_1") {
            self.word(Word::Mention(Variable::Exported(name.to_owned())));
        }
        walk::walk_static_member_expression(self, it);
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        let id = it.id.get_binding_identifier();
        let variable = id.map(|id| Variable::Declared(id.symbol_id()));
        self.binding(id.map(|id| id.name.as_str()), variable, it.init.as_ref(), |reader| {
            walk::walk_variable_declarator(reader, it);
        });
    }

    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        let (name, variable) = match &it.left {
            AssignmentTarget::AssignmentTargetIdentifier(id) => (Some(id.name), self.variable(id)),
            AssignmentTarget::StaticMemberExpression(member) => {
                let name = member.property.name;
                let holder = member.object.get_identifier_reference();
                let is_export = holder.is_some_and(|it| it.name.starts_with("exports"));
                (Some(name), is_export.then(|| Variable::Exported(name.to_string())))
            }
            _ => (None, None),
        };
        self.binding(name.as_deref(), variable, Some(&it.right), |reader| {
            walk::walk_assignment_expression(reader, it);
        });
    }

    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        let name = it.key.static_name();
        name.iter().for_each(|name| self.setting(name, &it.value));
        self.binding(name.as_deref(), None, Some(&it.value), |reader| {
            match name.as_deref().filter(|_| !it.computed) {
                // The key of a module's wrapper is its path.
                Some(name) if name.contains("node_modules/") => {}
                Some(name) => {
                    reader.hash(name.as_bytes());
                    reader.word(Word::Name(name.to_owned(), false));
                    if !it.value.is_function() {
                        reader.word(Word::Text(name.to_owned()));
                    }
                }
                None => reader.visit_property_key(&it.key),
            }
            reader.visit_expression(&it.value);
        });
    }

    fn visit_method_definition(&mut self, it: &MethodDefinition<'a>) {
        self.next_name = it.key.static_name().map(|name| (name.into_owned(), None));
        walk::walk_method_definition(self, it);
    }

    fn visit_binding_property(&mut self, it: &BindingProperty<'a>) {
        if let Some(name) = it.key.static_name() {
            if let BindingPattern::AssignmentPattern(default) = &it.value {
                self.setting(&name, &default.right);
            }
            self.word(Word::Name(name.into_owned(), true));
        }
        walk::walk_binding_property(self, it);
    }
}

/// One round of FNV-1a, over a whole number.
fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(5) ^ value).wrapping_mul(0x100_0000_01b3)
}

fn looks_like_options(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["opt", "conf", "cfg", "setting", "param"].iter().any(|part| name.contains(part))
}

fn is_version(text: &str) -> bool {
    let bare = text.strip_prefix('v').unwrap_or(text);
    let numbers = bare.split(['-', '+']).next().unwrap_or(bare);
    bare.starts_with(|c: char| c.is_ascii_digit())
        && numbers.split('.').count() == 3
        && numbers.split('.').all(|part| part.parse::<u32>().is_ok())
}
