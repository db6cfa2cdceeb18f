//! Makes lists of arguments, and values of options, from type declarations.

use std::collections::BTreeMap;

use fastrand::Rng;
use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_parser::Parser;
use oxc_span::SourceType;

use super::collection::Examples;
use crate::pipeline::probe::call::{Call, Invocation, Root, Step, Value};

const SAMPLES: usize = 4;
const DEEPEST: usize = 5;

pub fn read<'a>(files: impl Iterator<Item = &'a str>, examples: &mut Examples) {
    let allocator = Allocator::default();
    let parsed =
        files.map(|text| Parser::new(&allocator, text, SourceType::d_ts()).parse().program);
    let programs = Vec::from_iter(parsed);
    let mut declared = Declarations::default();
    programs.iter().for_each(|program| declared.visit_program(program));
    let rng = &mut Rng::with_seed(0);
    for round in 0..SAMPLES {
        for (name, parameters) in &declared.functions {
            // The first sample has only what is required.
            let given = parameters.items.iter().take_while(|it| round > 0 || !it.optional);
            let sample =
                |it: &FormalParameter| declared.annotated(it.type_annotation.as_deref(), rng, 0);
            examples.add_arguments(name, given.map(sample).collect());
        }
        for property in &declared.options {
            let value = declared.annotated(property.type_annotation.as_deref(), rng, 2);
            property.key.static_name().inspect(|name| examples.add_setting(name, value));
        }
    }
}

#[derive(Default)]
struct Declarations<'a> {
    functions: Vec<(String, &'a FormalParameters<'a>)>,
    options: Vec<&'a TSPropertySignature<'a>>,
    aliases: BTreeMap<&'a str, &'a TSType<'a>>,
    interfaces: BTreeMap<&'a str, &'a TSInterfaceDeclaration<'a>>,
    class: &'a str,
}

impl<'a> Visit<'a> for Declarations<'a> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        let mut function = |name: Option<&str>, parameters| {
            self.functions.push((name.unwrap_or_default().to_owned(), parameters));
        };
        let of_type =
            |annotation: Option<&'a TSTypeAnnotation<'a>>| match &annotation?.type_annotation {
                TSType::TSFunctionType(it) => Some(&*it.params),
                _ => None,
            };
        match kind {
            AstKind::Function(it) if it.id.is_some() => function(it.name().as_deref(), &*it.params),
            AstKind::TSMethodSignature(it) => function(it.key.static_name().as_deref(), &it.params),
            AstKind::TSCallSignatureDeclaration(it) => function(None, &it.params),
            AstKind::MethodDefinition(it) if it.kind.is_constructor() => {
                function(Some(self.class), &it.value.params)
            }
            AstKind::MethodDefinition(it) => {
                function(it.key.static_name().as_deref(), &it.value.params)
            }
            AstKind::VariableDeclarator(it) => {
                if let Some(parameters) = of_type(it.type_annotation.as_deref()) {
                    function(it.id.get_identifier_name().as_deref(), parameters);
                }
            }
            AstKind::TSPropertySignature(it) if it.optional => self.options.push(it),
            AstKind::TSPropertySignature(it) => {
                if let Some(parameters) = of_type(it.type_annotation.as_deref()) {
                    function(it.key.static_name().as_deref(), parameters);
                }
            }
            AstKind::Class(it) => self.class = it.id.as_ref().map_or("", |id| id.name.as_str()),
            AstKind::TSTypeAliasDeclaration(it) => {
                self.aliases.insert(it.id.name.as_str(), &it.type_annotation);
            }
            AstKind::TSInterfaceDeclaration(it) => {
                self.interfaces.insert(it.id.name.as_str(), it);
            }
            _ => {}
        }
    }
}

impl Declarations<'_> {
    fn annotated(
        &self,
        annotation: Option<&TSTypeAnnotation>,
        rng: &mut Rng,
        depth: usize,
    ) -> Value {
        let sample = annotation.and_then(|it| self.sample(&it.type_annotation, rng, depth));
        sample.unwrap_or(Value::Text(String::new()))
    }

    fn sample(&self, of: &TSType, rng: &mut Rng, depth: usize) -> Option<Value> {
        let depth = Some(depth + 1).filter(|depth| *depth <= DEEPEST)?;
        Some(match of {
            TSType::TSBooleanKeyword(_) => Value::Code(rng.bool().to_string()),
            TSType::TSNumberKeyword(_) => Value::Number(rng.u8(0..13).into()),
            TSType::TSBigIntKeyword(_) => Value::code("12n"),
            TSType::TSObjectKeyword(_) => Value::Object(vec![("a".into(), Value::Number(1.0))]),
            TSType::TSFunctionType(_) => Value::code("(x) => x"),
            TSType::TSLiteralType(it) => match &it.literal {
                TSLiteral::StringLiteral(it) => Value::Text(it.value.to_string()),
                TSLiteral::NumericLiteral(it) => Value::Number(it.value),
                TSLiteral::BooleanLiteral(it) => Value::Code(it.value.to_string()),
                _ => return None,
            },
            TSType::TSArrayType(it) => self.list(&it.element_type, rng, depth),
            TSType::TSUnionType(it) => self.sample(rng.choice(&it.types[..])?, rng, depth)?,
            TSType::TSIntersectionType(it) => {
                self.sample(rng.choice(&it.types[..])?, rng, depth)?
            }
            TSType::TSParenthesizedType(it) => self.sample(&it.type_annotation, rng, depth)?,
            TSType::TSTypeOperatorType(it) => self.sample(&it.type_annotation, rng, depth)?,
            TSType::TSTypeLiteral(it) => self.object(&it.members, rng, depth),
            TSType::TSTypeReference(it) => self.named(it, rng, depth)?,
            _ => return None,
        })
    }

    fn named(&self, reference: &TSTypeReference, rng: &mut Rng, depth: usize) -> Option<Value> {
        let name = match &reference.type_name {
            TSTypeName::IdentifierReference(it) => it.name.as_str(),
            TSTypeName::QualifiedName(it) => it.right.name.as_str(),
            TSTypeName::ThisExpression(_) => return None,
        };
        let inner = reference.type_arguments.as_ref().and_then(|it| it.params.first());
        let new = |class, argument| {
            let steps = vec![Step::Invoke(Invocation::New, vec![argument])];
            Some(Value::Call(Call { root: Root::Global(class), steps }))
        };
        match name {
            _ if name.starts_with("Date") => {
                new("Date", Value::Text("2020-01-31T10:20:00Z".into()))
            }
            "Uint8Array" | "Buffer" => new("Uint8Array", Value::List(vec![Value::Number(97.0); 4])),
            "RegExp" => Some(Value::code("/a/g")),
            "Array" | "ReadonlyArray" | "Iterable" => Some(self.list(inner?, rng, depth)),
            "Partial" | "Readonly" | "Required" | "Omit" | "Pick" => {
                self.sample(inner?, rng, depth)
            }
            "Record" => Some(Value::Object(vec![("a".into(), Value::Text(String::new()))])),
            _ => match self.interfaces.get(name) {
                Some(interface) => Some(self.object(&interface.body.body, rng, depth)),
                None => self.sample(self.aliases.get(name)?, rng, depth),
            },
        }
    }

    fn list(&self, item: &TSType, rng: &mut Rng, depth: usize) -> Value {
        let mut sample = || self.sample(item, rng, depth).unwrap_or(Value::Text(String::new()));
        Value::List(vec![sample(), sample()])
    }

    /// It has the required fields, and about two of the others.
    fn object(&self, members: &[TSSignature], rng: &mut Rng, depth: usize) -> Value {
        let fields = members.iter().filter_map(|member| {
            let TSSignature::TSPropertySignature(it) = member else { return None };
            let is_taken = !it.optional || rng.usize(..members.len()) < 2;
            let name = it.key.static_name().filter(|_| is_taken)?.into_owned();
            Some((name, self.annotated(it.type_annotation.as_deref(), rng, depth)))
        });
        Value::Object(fields.take(6).collect())
    }
}
