"""The layout of `--help`. Its text is built only when it is requested."""

from typing import TYPE_CHECKING

from typer.core import TyperCommand, TyperGroup

from softcalc import registry

if TYPE_CHECKING:
    from typer._click import Context, HelpFormatter

CORE_METHODS = ("hebb", "perceptron", "backprop", "separable", "alpha-cut", "defuzzify", "ga")
# In columns. The description of a longer key starts on the next line.
_MAX_KEY_WIDTH = 22


def format_example(command_line: str) -> str:
    """Return the epilog that shows `command_line`. The backspace keeps it from being wrapped."""
    return f"\b\nTry:\n  {command_line}"


class TopicGroup(TyperGroup):
    """The application, whose help lists the core methods, the other commands and then topics."""

    def format_commands(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        """Write a section of commands for each topic."""
        sections = {
            "Core methods": list(CORE_METHODS),
            "Commands": [name for name in self.commands if not registry.has_method(name)],
        }
        for name in registry.list_method_names():
            if name not in CORE_METHODS:
                sections.setdefault(registry.load_method_info(name).topic, []).append(name)
        name_width = max(map(len, self.commands))
        for title, names in sections.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(name_width), self._get_summary(name)) for name in names]
                )

    def _get_summary(self, name: str) -> str:
        return (self.commands[name].help or "").partition("\n\n")[0]


class MethodCommand(TyperCommand):
    """A method's command, whose help also has its keys and its starter."""

    def format_epilog(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        """Write the keys and the starter, and then the epilog."""
        name = self.name or ""
        with formatter.section("Keys of FILE, with their defaults"):
            formatter.write_dl(_list_key_rows(name), col_max=_MAX_KEY_WIDTH)
            formatter.write_paragraph()
            formatter.write_text("Every problem also takes title, question, seed, round and parts.")
        with formatter.section(f"Example FILE, which `softcalc new {name}` prints with comments"):
            for line in registry.read_starter(name).splitlines():
                if line.strip()[:1] not in ("", "#"):
                    formatter.write(f"  {line.partition('  #')[0].rstrip()}\n")
        super().format_epilog(ctx, formatter)


def _list_key_rows(method_name: str) -> list[tuple[str, str]]:
    from softcalc.services.key_reference import list_keys

    rows = []
    for info in list_keys(registry.load_method(method_name).model):
        description = info.description
        if info.is_required:
            description += " [required]"
        elif info.default:
            description += f" [default: {info.default}]"
        rows.append((info.key, description))
    return rows
