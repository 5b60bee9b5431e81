"""Parse the `rules` key, which holds if-then sentences or a table."""

import re
from collections.abc import Iterator

from softcalc.errors import InputError, format_count, prefix_error_key, truncate_text
from softcalc.fuzzy.inference.conditions import ConditionParser, join_with_and, list_propositions
from softcalc.fuzzy.inference.consequents import parse_consequents, parse_output_value
from softcalc.fuzzy.inference.rule_weights import parse_weighted_consequents
from softcalc.fuzzy.inference.rules import MAX_RULES, Rule
from softcalc.fuzzy.inference.variables import Variable, Variables, resolve_name
from softcalc.fuzzy.notation.set_parser import DeferredValue, split_items
from softcalc.parsing.models import ProblemModel, Text, define_key
from softcalc.parsing.normalize import suggest_alternative
from softcalc.parsing.notation import split_outside_brackets, strip_brackets
from softcalc.parsing.yaml_tree import RawValue

MAX_SENTENCE_LENGTH = 4_000
_SENTENCE_PATTERN = r"(?:[\w ]{1,10}[:.)] ?)?if\b(.+?),? ?\bthen\b(.+?)[.;]?"
_EMPTY_ENTRIES = ("", "-", "–", "—", "_", "none", "null", "~")


class RuleTableKeys(ProblemModel):
    """Rules given as a table over the terms of two inputs."""

    rows: Text = define_key("The input whose terms name the rows.", ...)
    columns: Text = define_key("The input whose terms name the columns.", ...)
    output: Text = define_key("The output that the table's entries are for.", ...)
    table: DeferredValue = define_key(
        "An entry for each pair of terms; `_` where there is no rule.", ...
    )


def parse_rules(raw: RawValue, variables: Variables) -> list[Rule]:
    """Parse a rule table, or sentences in a list, a mapping or a multi-line string."""
    if isinstance(raw, dict) and {"table", "rows"} & {str(name).lower() for name in raw}:
        rules = list(_parse_table(RuleTableKeys.parse_tree(raw), variables))
    else:
        rules = _parse_sentences(raw, variables)
    if not rules:
        raise InputError("has no rules. Write one like `if x is low then y is high`.")
    _check_numbered_outputs(rules, variables)
    return rules


def _parse_sentences(raw: RawValue, variables: Variables) -> list[Rule]:
    if isinstance(raw, str):
        raw = [line for line in raw.splitlines() if line.strip()]
    if not isinstance(raw, list | tuple | dict) or len(raw) > MAX_RULES:
        raise InputError(f"needs a list of at most {MAX_RULES:,} rules, one per line.")
    rules = []
    for key, sentence in raw.items() if isinstance(raw, dict) else enumerate(raw):
        # YAML parses `R1: if ...` as a mapping with one key.
        if isinstance(sentence, dict) and len(sentence) == 1:
            (sentence,) = sentence.values()
        with prefix_error_key(key):
            rules.append(_parse_sentence(sentence, variables))
    return rules


def _parse_sentence(raw: RawValue, variables: Variables) -> Rule:
    match = None
    if isinstance(raw, str):
        if len(raw) > MAX_SENTENCE_LENGTH:
            raise InputError(
                f"has {len(raw):,} characters, but the limit is {MAX_SENTENCE_LENGTH:,}. "
                "Split it into several rules."
            )
        match = re.fullmatch(_SENTENCE_PATTERN, " ".join(raw.split()), re.IGNORECASE)
    if not match:
        raise InputError(
            f"`{truncate_text(raw)}` is not a rule. Write `if x is low then y is high`."
        )
    condition = ConditionParser(match[1], variables).parse()
    consequents, weight = parse_weighted_consequents(
        match[2].strip(), lambda text: parse_consequents(text, variables)
    )
    return Rule(condition, consequents, weight=weight)


def _check_numbered_outputs(rules: list[Rule], variables: Variables) -> None:
    """Refuse `then z1 = ...`, `then z2 = ...`, the textbook notation for a single output z."""
    names = [name for rule in rules for name in rule.consequents]
    if not 1 < len(rules) == len(names) == len(set(names)) or set(names) & set(variables):
        return
    matches = [re.fullmatch(r"(.+?)[_^]?[0-9₀-₉⁰¹²³⁴-⁹]+", name) for name in names]
    stems = {match[1] if match else None for match in matches}
    if len(stems) == 1 and (stem := stems.pop()):
        raise InputError(
            f"name a different output in each rule (`{truncate_text(names[0])}`, "
            f"`{truncate_text(names[1])}`), so no weighted average would be taken. Write "
            f"`then {truncate_text(stem)} = ...` in every rule, or declare separate outputs under "
            "`variables`."
        )


def _parse_table(keys: RuleTableKeys, variables: Variables) -> Iterator[Rule]:
    row_variable = _find_table_input(keys.rows, "rows", variables)
    column_variable = _find_table_input(keys.columns, "columns", variables)
    if row_variable is column_variable:
        message = f"is `{truncate_text(keys.columns)}`, as is `rows`. Name two different inputs."
        raise InputError(message, "columns")
    output = resolve_name(keys.output, variables) or keys.output
    output_terms = variables[output].terms if output in variables else {}
    row_conditions = list_propositions(row_variable)
    column_conditions = list_propositions(column_variable)
    for i, row in enumerate(_split_rows(keys, len(row_conditions))):
        with prefix_error_key("table", i):
            for j, entry in enumerate(_split_entries(row, keys, len(column_conditions))):
                if entry in output_terms or entry not in _EMPTY_ENTRIES:
                    consequents, weight = parse_weighted_consequents(
                        entry, lambda text: {output: parse_output_value(text, output, variables)}
                    )
                    condition = join_with_and([row_conditions[i], column_conditions[j]])
                    yield Rule(condition, consequents, (i, j), weight)


def _find_table_input(text: str, key: str, variables: Variables) -> Variable:
    name = resolve_name(text, variables)
    if name is None:
        advice = suggest_alternative(text, variables)
        raise InputError(f"`{truncate_text(text)}` is not a variable. {advice}", key)
    return variables[name]


def _split_rows(keys: RuleTableKeys, row_count: int) -> list[RawValue]:
    # YAML splits `[a b; c d]` at commas only, so prefer the source text of such a list.
    rows = getattr(keys.table, "source_text", None) or keys.table
    if isinstance(rows, str):
        rows = split_outside_brackets(strip_brackets(rows) or rows, ";\n")
    if not isinstance(rows, list) or len(rows) != row_count:
        message = f"needs {format_count(row_count, 'row')}, one for each term of {keys.rows}."
        raise InputError(message, "table")
    return rows


def _split_entries(row: RawValue, keys: RuleTableKeys, column_count: int) -> list[str]:
    entries = split_items(row) if column_count > 1 or isinstance(row, list) else [row]
    if len(entries) != column_count:
        count = format_count(column_count, "entry", "entries")
        raise InputError(f"needs {count}, one for each term of {keys.columns}.")
    return [str(entry) for entry in entries]
