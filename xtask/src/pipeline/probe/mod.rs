//! Calls a library with inputs that nobody wrote.
//!
//! An [`Explorer`] generates [`Call`]s from a fixed seed, and runs them on a traced copy of each
//! [`Subject`], which tells it what code they reach. A [`Side`] answers any call again, with the real
//! bytecode or in another engine. Nothing here depends on the time, or on the number of threads.

mod answer;
mod assertion;
mod call;
mod code;
mod examples;
mod explorer;
mod generate;
mod node;
mod sandboxed;
mod side;
mod subject;
mod surface;

pub use answer::{Answer, Reply, Shown};
pub use assertion::{Assertion, HAS_FIELDS, verdicts};
pub use call::{Call, Invocation, Quoted, Step, Value, access};
pub use code::{CodeMap, FunctionId, Nearness, read_outline};
pub use examples::Examples;
pub use explorer::{Explorer, Trial};
pub use generate::Origin;
pub use node::{ConfinedNode, NodeSide};
pub use side::{Batch, Side};
pub use subject::Subject;
