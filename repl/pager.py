"""A long reply, a screenful at a time. What has been shown stays in the terminal's scrollback."""

import sys

from prompt_toolkit import ANSI, Application, print_formatted_text
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from repl import terminal

STOP, ONE_LINE = 0, 1


def page(lines: list[terminal.Line]) -> str:
    """Returns any letter that ended the paging: whoever starts typing the next question should not lose it."""
    screenful = max(terminal.size().lines - 2, 3)
    step, typed = screenful, ""
    while lines and step:
        # Styles go through prompt_toolkit, which can also draw them on the old Windows console.
        text = terminal.paint(lines[:step], colour=not terminal.colour_refused())
        print_formatted_text(ANSI(terminal.encodable(text, sys.stdout)))
        lines = lines[step:]
        if lines:
            step, typed = _wait(len(lines), screenful)
    return typed


def _wait(remaining: int, screenful: int) -> tuple[int, str]:
    keys = KeyBindings()
    steps = {" ": screenful, "pagedown": screenful, "enter": ONE_LINE, "c-j": ONE_LINE, "down": ONE_LINE}
    for key, step in (steps | dict.fromkeys(("q", "escape", "c-c", "c-d"), STOP)).items():
        keys.add(key)(lambda event, step=step: event.app.exit(result=(step, "")))

    @keys.add("<any>")
    def carry_on_typing(event: KeyPressEvent) -> None:
        if event.data.isprintable():
            event.app.exit(result=(STOP, event.data))

    notice = FormattedTextControl([("reverse", f" {remaining} more lines: Space for more, q to stop ")])
    waiting: Application[tuple[int, str]] = Application(
        Layout(Window(notice, height=1, always_hide_cursor=True)), key_bindings=keys, erase_when_done=True
    )
    return waiting.run()
