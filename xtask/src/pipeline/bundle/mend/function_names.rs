//! Takes out esbuild's helper that keeps the names of functions and classes.
//!
//! A function that calls the helper breaks when a library recompiles it from its text. Most calls
//! give a name that the language gives anyway, and are dropped. The rest are written out in full.

use std::collections::{HashMap, HashSet};

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, AssignmentTarget, CallExpression, Class, ClassElement, Expression, PropertyKey,
    Statement,
};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::edits::Edits;

const ANNOTATION: &str = "/* @__PURE__ */ ";

/// Replaces each call of `helper` in a statement.
pub fn inline<'a>(statement: &Statement<'a>, helper: &str, edits: &mut Edits) {
    let mut inliner = NameInliner {
        helper,
        edits,
        inferred: HashMap::new(),
        dropped: HashSet::new(),
        loop_head_end: 0,
    };
    inliner.visit_statement(statement);
}

struct NameInliner<'a, 'e, 't> {
    helper: &'e str,
    edits: &'e mut Edits<'t>,
    /// The name that an anonymous function would get in each place, as in `const name = …`.
    inferred: HashMap<Span, &'a str>,
    /// The calls whose statement or block was removed whole.
    dropped: HashSet<Span>,
    /// Where the first clause of a `for` ends. In there, an arrow's `in` needs brackets around it.
    loop_head_end: u32,
}

/// `helper(value, "name")`.
struct NamingCall<'s, 'a> {
    value: &'s Expression<'a>,
    name: &'a str,
    name_span: Span,
}

impl<'a> Visit<'a> for NameInliner<'a, '_, '_> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        match kind {
            AstKind::CallExpression(call) => self.rewrite_call(call),
            AstKind::ForStatement(it) => {
                let end = it.init.as_ref().map_or(0, |init| init.span().end);
                self.loop_head_end = self.loop_head_end.max(end);
            }
            AstKind::Class(class) => self.drop_from_class(class),
            AstKind::ExpressionStatement(it) => {
                let call = self.naming_statement(&it.expression);
                if call.is_some_and(|call| call.value.is_specific_id(call.name)) {
                    self.remove(it.span, &it.expression);
                }
            }
            _ => self.inferred.extend(inferred_name(kind)),
        }
    }
}

impl<'a> NameInliner<'a, '_, '_> {
    fn rewrite_call(&mut self, call: &CallExpression<'a>) {
        let Some(NamingCall { value, name, name_span }) = self.naming_call(call) else { return };
        if self.dropped.contains(&call.span) {
            return;
        }
        let before = self.edits.before(call.span);
        let start = before.strip_suffix(ANNOTATION).unwrap_or(before).len() as u32;
        let own_name = match value {
            Expression::FunctionExpression(function) => function.id.as_ref(),
            _ => None,
        };
        let inferred = self.inferred.get(&call.span);
        let can_stand_bare = inferred.is_some() && call.span.end > self.loop_head_end;
        let (opening, closing) = match own_name.map(|id| id.name.as_str()).or(inferred.copied()) {
            Some(given) if given == name && can_stand_bare => ("", String::new()),
            // Without brackets, a function that starts a statement would be a declaration.
            Some(given) if given == name => ("(", ")".into()),
            _ => {
                let quoted = name_span.source_text(self.edits.text);
                let closing = format!(", \"name\", {{ value: {quoted}, configurable: true }})");
                ("Object.defineProperty(", closing)
            }
        };
        self.edits.replace(Span::new(start, value.span().start), opening);
        self.edits.replace(Span::new(value.span().end, call.span.end), closing);
    }

    /// A class is named by `static { helper(this, "name"); }` at its start.
    fn drop_from_class(&mut self, class: &Class<'a>) {
        let own_name = class.id.as_ref().map(|id| id.name.as_str());
        if let Some(ClassElement::StaticBlock(block)) = class.body.body.first()
            && let [Statement::ExpressionStatement(only)] = &block.body[..]
            && let Some(call) = self.naming_statement(&only.expression)
            && own_name.or(self.inferred.get(&class.span).copied()) == Some(call.name)
        {
            self.remove(block.span, &only.expression);
        }
    }

    fn remove(&mut self, span: Span, call: &Expression) {
        self.edits.remove_line(span);
        self.dropped.insert(call.span());
    }

    fn naming_statement<'s>(&self, expression: &'s Expression<'a>) -> Option<NamingCall<'s, 'a>> {
        let Expression::CallExpression(call) = expression else { return None };
        self.naming_call(call)
    }

    fn naming_call<'s>(&self, call: &'s CallExpression<'a>) -> Option<NamingCall<'s, 'a>> {
        let [value, Argument::StringLiteral(name)] = &call.arguments[..] else { return None };
        let value = value.as_expression().filter(|_| call.callee.is_specific_id(self.helper))?;
        Some(NamingCall { value, name: name.value.as_str(), name_span: name.span })
    }
}

/// The value that a node binds to a name, with that name. Rarer forms are written out in full.
fn inferred_name(kind: AstKind<'_>) -> Option<(Span, &str)> {
    let (value, name) = match kind {
        AstKind::VariableDeclarator(it) => {
            (it.init.as_ref()?, it.id.get_identifier_name()?.as_str())
        }
        AstKind::AssignmentExpression(it) => match &it.left {
            AssignmentTarget::AssignmentTargetIdentifier(left) if it.operator.is_assign() => {
                (&it.right, left.name.as_str())
            }
            _ => return None,
        },
        AstKind::ObjectProperty(it) => match &it.key {
            PropertyKey::StaticIdentifier(key) if key.name != "__proto__" => {
                (&it.value, key.name.as_str())
            }
            _ => return None,
        },
        _ => return None,
    };
    Some((value.span(), name))
}
