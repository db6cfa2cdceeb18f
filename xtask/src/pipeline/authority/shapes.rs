//! Questions about one piece of syntax.

use oxc_ast::AstKind;
use oxc_ast::ast::{CallExpression, Expression, FormalParameters, IdentifierReference};
use oxc_semantic::{NodeId, Semantic, SymbolId};
use oxc_span::GetSpan;

use super::names;

/// The text of a string literal, or of a template with nothing in it to compute.
pub fn literal<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression {
        Expression::StringLiteral(string) => Some(string.value.as_str()),
        Expression::TemplateLiteral(template) => template.single_quasi().map(|text| text.as_str()),
        _ => None,
    }
}

pub fn first_argument<'s, 'a>(call: &'s CallExpression<'a>) -> Option<&'s Expression<'a>> {
    call.arguments.first()?.as_expression()
}

/// The object of a member expression, and the member's name unless it is computed.
pub fn member_access<'a>(kind: AstKind<'a>) -> Option<(&'a Expression<'a>, Option<&'a str>)> {
    match kind {
        AstKind::StaticMemberExpression(it) => Some((&it.object, Some(it.property.name.as_str()))),
        AstKind::ComputedMemberExpression(it) => Some((&it.object, literal(&it.expression))),
        _ => None,
    }
}

/// The variable that a name refers to, or `None` for a free name.
pub fn symbol(semantic: &Semantic, name: &IdentifierReference) -> Option<SymbolId> {
    semantic.scoping().get_reference(name.reference_id()).symbol_id()
}

/// The parameters of the function that `callee` is, or was declared as.
pub fn parameters<'a>(
    semantic: &Semantic<'a>,
    callee: &'a Expression<'a>,
) -> Option<&'a FormalParameters<'a>> {
    let of_literal = |expression: &'a Expression<'a>| match expression {
        Expression::FunctionExpression(function) => Some(&*function.params),
        Expression::ArrowFunctionExpression(arrow) => Some(&*arrow.params),
        _ => None,
    };
    let Expression::Identifier(name) = callee else { return of_literal(callee) };
    match semantic.symbol_declaration(symbol(semantic, name)?).kind() {
        AstKind::Function(function) => Some(&function.params),
        AstKind::VariableDeclarator(declarator) => of_literal(declarator.init.as_ref()?),
        _ => None,
    }
}

/// Whether `callee` is a function of the language that never calls its arguments.
pub fn only_looks_at_arguments(callee: &Expression) -> bool {
    let Expression::StaticMemberExpression(method) = callee else { return false };
    let calls = matches!(method.property.name.as_str(), "apply" | "construct" | "groupBy");
    !calls && ["Object", "Reflect"].iter().any(|owner| method.object.is_specific_id(owner))
}

/// Whether `callee` is named like the helpers with which compilers turn a `require` into an `import`.
pub fn is_import_helper(callee: &Expression) -> bool {
    let name = match callee {
        Expression::Identifier(it) => it.name.as_str(),
        Expression::StaticMemberExpression(it) => it.property.name.as_str(),
        _ => return false,
    };
    ["__toESM", "__import", "_interop"].iter().any(|start| name.starts_with(start))
}

/// Whether the `constructor` of `object` is surely `Function` or one of its kin.
pub fn is_function_like<'a>(semantic: &Semantic<'a>, object: &'a Expression<'a>) -> bool {
    let object = match object {
        Expression::CallExpression(call)
            if call.callee.is_specific_member_access("Object", "getPrototypeOf") =>
        {
            first_argument(call).unwrap_or(object)
        }
        Expression::StaticMemberExpression(it) if it.property.name == "__proto__" => &it.object,
        _ => object,
    };
    match object {
        Expression::ClassExpression(_) => true,
        _ if object.is_specific_member_access("Function", "prototype") => true,
        Expression::Identifier(name) if symbol(semantic, name).is_none() => {
            names::is_builtin_function(&name.name)
        }
        // A method of a literal, as in `[].map`.
        Expression::StaticMemberExpression(it) => {
            matches!(it.object, Expression::ArrayExpression(_) | Expression::StringLiteral(_))
                && it.property.name != "length"
        }
        _ => parameters(semantic, object).is_some(),
    }
}

/// Whether `node` is in the part of a UMD header that runs only where CommonJS is absent, and so
/// never in a bundle: the `else` of `typeof exports === "object" && typeof module === "object"`.
pub fn is_umd_fallback(semantic: &Semantic, node: NodeId) -> bool {
    const HEADER_DEPTH: usize = 12;
    let span = semantic.nodes().kind(node).span();
    semantic.nodes().ancestor_kinds(node).take(HEADER_DEPTH).any(|ancestor| {
        let (test, otherwise) = match ancestor {
            AstKind::IfStatement(it) => (&it.test, it.alternate.as_ref().map(GetSpan::span)),
            AstKind::ConditionalExpression(it) => (&it.test, Some(it.alternate.span())),
            _ => return false,
        };
        otherwise.is_some_and(|otherwise| otherwise.contains_inclusive(span))
            && matches!(test, Expression::LogicalExpression(both)
                if both.operator.is_and() && finds_common_js(&both.left) && finds_common_js(&both.right))
    })
}

/// Whether `test` says that `module` or `exports` is there. esbuild may have numbered the name.
fn finds_common_js(test: &Expression) -> bool {
    let Expression::BinaryExpression(test) = test else { return false };
    let ((Expression::UnaryExpression(of), kind) | (kind, Expression::UnaryExpression(of))) =
        (&test.left, &test.right)
    else {
        return false;
    };
    let name =
        of.argument.get_identifier_reference().map(|it| it.name.trim_end_matches(char::is_numeric));
    of.operator.is_typeof()
        && matches!(name, Some("module" | "exports"))
        && matches!(
            (test.operator.as_str(), literal(kind)),
            ("==" | "===", Some("object")) | ("!=" | "!==", Some("undefined"))
        )
}

/// Whether the `this` at `node` is the global object: that of a sloppy function called on the spot.
pub fn is_global_this(semantic: &Semantic, node: NodeId) -> bool {
    let nodes = semantic.nodes();
    let is_strict =
        semantic.scoping().scope_flags(nodes.get_node(node).scope_id()).is_strict_mode();
    let function = || nodes.ancestors(node).find(|it| matches!(it.kind(), AstKind::Function(_)));
    !is_strict
        && function().is_some_and(|function| {
            matches!(nodes.parent_kind(function.id()),
            AstKind::CallExpression(call) if call.callee.span() == function.span())
        })
}
