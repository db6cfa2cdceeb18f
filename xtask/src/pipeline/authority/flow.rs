//! Follows the few values that carry authority, from where they are named to where they are used.
//!
//! The order of statements is ignored: a variable holds whatever is assigned to it anywhere. Each
//! expression takes each value at most once, so the work is linear.

use std::collections::{BTreeSet, HashSet};

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, AssignmentTarget, AssignmentTargetMaybeDefault, AssignmentTargetProperty,
    BindingPattern, CallExpression, Expression, IdentifierReference,
};
use oxc_semantic::{NodeId, Semantic, SymbolId};
use oxc_span::{GetSpan, Span};
use sandbox_runtime::BUILTIN_MODULES;

use super::names::{self, COMPUTED_GLOBAL, COMPUTED_MODULE};
use super::shapes::{self, first_argument, literal, member_access};
use crate::model::snapshot::Authority;

/// What a script refers to outside itself.
#[derive(Default)]
pub struct References {
    pub authority: Authority,
    pub builtin_exports: BTreeSet<BuiltinExport>,
}

/// A name that is read from one of the sandbox's built-in modules, which may not have it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct BuiltinExport {
    pub module: &'static str,
    pub name: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tracked {
    Global,
    /// A function that returns the global object.
    GivesGlobal,
    Require,
    /// A function that returns the outer `require`, as in esbuild's `__require`.
    GivesRequire,
    /// `eval`, `Function`, or the constructor of async functions or generators.
    Evaluator,
    /// An evaluator's `call`, `apply` or `bind`, which code also borrows for other functions.
    EvaluatorMethod,
    /// The `constructor` of anything, whose own `constructor` is `Function`.
    Constructor,
    /// One of the sandbox's built-in modules.
    Builtin(&'static str),
}

pub fn trace(semantic: &Semantic) -> References {
    let mut flow = Flow {
        semantic,
        found: References::default(),
        pending: Vec::new(),
        reached: HashSet::new(),
        held: HashSet::new(),
    };
    for node in semantic.nodes().iter() {
        let value = flow.origin(node.id(), node.kind());
        flow.reach(node.id(), value);
    }
    while let Some((node, value)) = flow.pending.pop() {
        flow.follow(node, value);
    }
    flow.found
}

struct Flow<'s, 'a> {
    semantic: &'s Semantic<'a>,
    found: References,
    pending: Vec<(NodeId, Tracked)>,
    reached: HashSet<(NodeId, Tracked)>,
    held: HashSet<(SymbolId, Tracked)>,
}

impl<'a> Flow<'_, 'a> {
    /// The value that a node has by itself.
    fn origin(&mut self, node: NodeId, kind: AstKind<'a>) -> Option<Tracked> {
        match kind {
            AstKind::IdentifierReference(name) if shapes::symbol(self.semantic, name).is_none() => {
                match name.name.as_str() {
                    "require" => Some(Tracked::Require),
                    name if names::is_wrapper_name(name) => None,
                    name => self.member(Tracked::Global, Some(name)),
                }
            }
            AstKind::ThisExpression(_) => {
                shapes::is_global_this(self.semantic, node).then_some(Tracked::Global)
            }
            _ => match member_access(kind)? {
                (object, Some("constructor"))
                    if shapes::is_function_like(self.semantic, object) =>
                {
                    Some(Tracked::Evaluator)
                }
                (_, Some("constructor")) => Some(Tracked::Constructor),
                _ => None,
            },
        }
    }

    /// Passes the value of `node` on to whatever its parent does with it.
    fn follow(&mut self, node: NodeId, value: Tracked) {
        let nodes = self.semantic.nodes();
        let (parent, span) = (nodes.parent_id(node), nodes.kind(node).span());
        let is = |other: Span| other == span;
        let result = match nodes.kind(parent) {
            AstKind::LogicalExpression(_) | AstKind::ChainExpression(_) => Some(value),
            AstKind::ConditionalExpression(it) if !is(it.test.span()) => Some(value),
            AstKind::SequenceExpression(it)
                if it.expressions.last().is_some_and(|last| is(last.span())) =>
            {
                Some(value)
            }
            AstKind::AssignmentExpression(it) if is(it.right.span()) => {
                self.assign(&it.left, value);
                Some(value)
            }
            AstKind::VariableDeclarator(it) => return self.bind(&it.id, value),
            AstKind::AssignmentPattern(it) => return self.bind(&it.left, value),
            AstKind::FormalParameter(it) => return self.bind(&it.pattern, value),
            AstKind::ReturnStatement(_) | AstKind::ArrowFunctionExpression(_) => {
                return self.give(node, value);
            }
            AstKind::CallExpression(call) if is(call.callee.span()) => self.call(call, value),
            AstKind::CallExpression(call) => return self.pass(call, span, value),
            AstKind::NewExpression(it) if is(it.callee.span()) => {
                self.evaluate(value, it.arguments.first().and_then(Argument::as_expression))
            }
            AstKind::NewExpression(_) if value == Tracked::Evaluator => self.evaluate(value, None),
            AstKind::TaggedTemplateExpression(_) | AstKind::Class(_) => self.evaluate(value, None),
            _ if value == Tracked::Global && shapes::is_umd_fallback(self.semantic, parent) => None,
            kind => member_access(kind)
                .filter(|(object, _)| is(object.span()))
                .and_then(|(_, key)| self.member(value, key)),
        };
        self.reach(parent, result);
    }

    /// The member `key` of `object`, where `None` is a computed key.
    fn member(&mut self, object: Tracked, key: Option<&str>) -> Option<Tracked> {
        let name = key.unwrap_or(COMPUTED_GLOBAL);
        if object == Tracked::Global && !names::is_language_builtin(name) {
            self.found.authority.globals.insert(name.into());
        }
        match (object, name) {
            (Tracked::Global, "globalThis" | "self" | "window" | "global") => Some(Tracked::Global),
            (Tracked::Global, "eval" | "Function")
            | (Tracked::Evaluator | Tracked::Constructor, "constructor") => {
                Some(Tracked::Evaluator)
            }
            (Tracked::Evaluator, "call" | "apply" | "bind") => Some(Tracked::EvaluatorMethod),
            (Tracked::Builtin(_), "default") => Some(object),
            (Tracked::Builtin(module), _) if key.is_some_and(|key| key != "__esModule") => {
                self.found.builtin_exports.insert(BuiltinExport { module, name: name.into() });
                None
            }
            _ => None,
        }
    }

    fn call(&mut self, call: &CallExpression, callee: Tracked) -> Option<Tracked> {
        match callee {
            Tracked::GivesGlobal => Some(Tracked::Global),
            Tracked::GivesRequire => Some(Tracked::Require),
            Tracked::Require => {
                let specifier = first_argument(call).and_then(literal).unwrap_or(COMPUTED_MODULE);
                let name = specifier.strip_prefix("node:").unwrap_or(specifier);
                self.found.authority.modules.insert(name.into());
                BUILTIN_MODULES.iter().copied().find(|it| *it == name).map(Tracked::Builtin)
            }
            _ => self.evaluate(callee, first_argument(call)),
        }
    }

    /// Notes a call of an evaluator. Of the code it is given, only the idioms that find the global
    /// object are understood.
    fn evaluate(&mut self, callee: Tracked, code: Option<&Expression>) -> Option<Tracked> {
        self.found.authority.generates_code |=
            matches!(callee, Tracked::Evaluator | Tracked::EvaluatorMethod);
        match (callee, literal(code?)?.trim_end_matches(';')) {
            (Tracked::Evaluator, "return this") => Some(Tracked::GivesGlobal),
            (Tracked::Evaluator, "this") => Some(Tracked::Global),
            _ => None,
        }
    }

    /// The argument at `span` has `value`.
    fn pass(&mut self, call: &'a CallExpression<'a>, span: Span, value: Tracked) {
        let index = call.arguments.partition_point(|argument| argument.span().start < span.start);
        let is_reflect =
            |method| index == 0 && call.callee.is_specific_member_access("Reflect", method);
        // Helpers such as Babel's `_construct` call what they are handed, in too many ways to follow.
        if value == Tracked::Evaluator && !shapes::only_looks_at_arguments(&call.callee) {
            self.evaluate(value, None);
        }
        if matches!(value, Tracked::Builtin(_)) && shapes::is_import_helper(&call.callee) {
            self.reach(call.node_id(), Some(value));
        } else if is_reflect("construct") || is_reflect("apply") {
            self.evaluate(value, None);
        } else if is_reflect("get") {
            let key = call.arguments.get(1).and_then(|key| literal(key.as_expression()?));
            let member = self.member(value, key);
            self.reach(call.node_id(), member);
        } else if let Some(parameters) = shapes::parameters(self.semantic, &call.callee)
            && let Some(parameter) = parameters.items.get(index)
        {
            self.bind(&parameter.pattern, value);
        }
    }

    /// The function around `node` returns `value`.
    fn give(&mut self, node: NodeId, value: Tracked) {
        let giver = match value {
            Tracked::Global => Tracked::GivesGlobal,
            Tracked::Require => Tracked::GivesRequire,
            _ => return,
        };
        let mut ancestors = self.semantic.nodes().ancestors(node);
        let Some(function) = ancestors.find(|it| it.kind().is_function_like()) else { return };
        match function.kind() {
            AstKind::Function(it) if it.is_declaration() => {
                self.hold(it.id.as_ref().map(|name| name.symbol_id()), giver);
            }
            _ => self.reach(function.id(), Some(giver)),
        }
    }

    fn bind(&mut self, pattern: &BindingPattern, value: Tracked) {
        match pattern {
            BindingPattern::BindingIdentifier(name) => self.hold(Some(name.symbol_id()), value),
            BindingPattern::AssignmentPattern(it) => self.bind(&it.left, value),
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    if let Some(member) = self.member(value, property.key.static_name().as_deref())
                    {
                        self.bind(&property.value, member);
                    }
                }
                if let Some(rest) = &object.rest {
                    self.bind(&rest.argument, value);
                }
            }
            BindingPattern::ArrayPattern(_) => {}
        }
    }

    fn assign(&mut self, target: &AssignmentTarget, value: Tracked) {
        match target {
            AssignmentTarget::AssignmentTargetIdentifier(name) => self.assign_name(name, value),
            AssignmentTarget::ObjectAssignmentTarget(object) => {
                object.properties.iter().for_each(|property| self.assign_property(property, value));
            }
            _ => {}
        }
    }

    fn assign_property(&mut self, property: &AssignmentTargetProperty, object: Tracked) {
        match property {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                if let Some(member) = self.member(object, Some(&it.binding.name)) {
                    self.assign_name(&it.binding, member);
                }
            }
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                let target = match &it.binding {
                    AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                        Some(&it.binding)
                    }
                    target => target.as_assignment_target(),
                };
                let member = self.member(object, it.name.static_name().as_deref());
                if let Some((target, member)) = target.zip(member) {
                    self.assign(target, member);
                }
            }
        }
    }

    fn assign_name(&mut self, name: &IdentifierReference, value: Tracked) {
        self.hold(shapes::symbol(self.semantic, name), value);
    }

    /// A variable holds `value`, so each read of it does.
    fn hold(&mut self, symbol: Option<SymbolId>, value: Tracked) {
        let Some(symbol) = symbol.filter(|&symbol| self.held.insert((symbol, value))) else {
            return;
        };
        for reference in self.semantic.scoping().get_resolved_references(symbol) {
            self.reach(reference.node_id(), reference.is_read().then_some(value));
        }
    }

    fn reach(&mut self, node: NodeId, value: Option<Tracked>) {
        let entry = value.map(|value| (node, value));
        self.pending.extend(entry.filter(|&entry| self.reached.insert(entry)));
    }
}
