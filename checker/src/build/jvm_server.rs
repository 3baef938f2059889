//! Builds the class that keeps a JVM warm, when a search first needs it.

use std::path::PathBuf;

use super::sources::Sources;
use super::{Context, Request, compile};
use crate::program::Invocation;
use crate::sys::backend;

const CLASS: &str = "HackwoodServer";

/// How to start the server, once for all programs. None if there is no compiler for it.
pub(crate) fn jvm_server(context: &Context) -> Option<&Invocation> {
    let build = || {
        let main = PathBuf::from(format!("{CLASS}.java"));
        let mut sources = Sources::default();
        sources
            .files
            .insert(main.clone(), backend().jvm_server()?.into());
        (sources.units, sources.main, sources.entry) = (vec![main.clone()], main, CLASS.into());
        let request = Request {
            context,
            options: &Default::default(),
            rules: &Default::default(),
            variant: None,
            is_unwanted: &|| false,
        };
        compile::build(&request, context.config.language_named("java")?, &sources).ok()
    };
    context.jvm_server.get_or_init(build).as_ref()
}
