//! Takes problems from the Competitive Companion browser extension, which posts each as JSON to
//! some ports of localhost.

mod http;
mod store;
mod task;

pub(crate) use self::http::{Refusal, receive, respond};
pub(crate) use self::store::store;
pub(crate) use self::task::Task;
