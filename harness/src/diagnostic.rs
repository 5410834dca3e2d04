//! Errors in assembly text, shown with the line that they are about.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use v32_opt::asm;

/// The error as it is printed, starting with `error:`.
pub fn render(error: &asm::Error) -> String {
    render_as(Level::ERROR, error)
}

/// What a `%warning` said, starting with `warning:`.
pub fn render_warning(warning: &asm::Error) -> String {
    render_as(Level::WARNING, warning)
}

fn render_as(level: Level, error: &asm::Error) -> String {
    let group = match &error.excerpt {
        None => annotate_snippets::Group::with_title(level.primary_title(error.to_string())),
        Some(excerpt) => level.primary_title(&error.message).element(
            Snippet::source(&excerpt.text)
                .path(error.file.to_string_lossy())
                .line_start(excerpt.line as usize)
                .annotation(AnnotationKind::Primary.span(excerpt.span.clone())),
        ),
    };
    Renderer::plain().render(&[group])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_at_the_cause() {
        let text = render(&asm::parse("hlt\n  jmp _gone ; año").unwrap_err());
        let expected = "error: the label `_gone` is not defined\n --> input.asm:2:7\n  |\n\
                        2 |   jmp _gone ; año\n  |       ^^^^^";
        assert_eq!(text, expected);
    }
}
