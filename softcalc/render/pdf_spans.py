"""Text, code, formulas and table cells as the JSON that `page.typ` reads."""

from functools import partial

from softcalc.document import inline
from softcalc.document.inline import Code, Math
from softcalc.render.measure import Span
from softcalc.render.spans import SmallRatio, get_operator_spacing, is_tall, is_unbreakable
from softcalc.render.tables import CellLayout


def encode_cell(cell: CellLayout) -> object:
    """Encode a cell as its text or its spans, or as a mapping if it has a style."""
    text = encode_spans(cell.spans)
    if cell.is_emphasized or cell.mark:
        return {
            "text": text,
            "is_emphasized": cell.is_emphasized,
            "is_highlighted": cell.is_highlighted,
            "mark": cell.mark,
        }
    return text[0] if len(text) == 1 and isinstance(text[0], str) else text


def encode_spans(items: list[Span]) -> list[object]:
    """Encode text as itself, and code and formulas as lists that start with their kind."""
    return list(map(_encode_span, items))


def _encode_span(span: Span) -> object:
    if isinstance(span, str):
        return span
    if isinstance(span, Code):
        return ["code", span.text, span.is_highlighted, is_unbreakable(span)]
    return ["math", encode_math(span), is_tall(span)]


def encode_math(item: Math | None, is_first: bool = True, is_in_script: bool = False) -> object:
    """Encode a formula as nested [kind, *parts] lists. `is_first` drops a leading space."""

    encode_child = partial(encode_math, is_first=False, is_in_script=is_in_script)

    match item:
        case inline.Name(text):
            return ["name", text, item.upright]
        case inline.MathText(text):
            return ["operator", text, 0, 0]
        case inline.Operator(text):
            spacing = get_operator_spacing(item, is_first, is_in_script)
            return ["operator", text.replace("·", "⋅"), *spacing]
        case inline.MathSequence(items):
            head = [encode_child(part, is_first=is_first) for part in items[:1]]
            return ["sequence", [*head, *map(encode_child, items[1:])]]
        case inline.Script(base, subscript, superscript):
            encode_script = partial(encode_child, is_in_script=True)
            return ["script", encode_child(base), *map(encode_script, (subscript, superscript))]
        case inline.Ratio(numerator, denominator):
            is_display_style = not (is_in_script or isinstance(item, SmallRatio))
            return ["ratio", encode_child(numerator), encode_child(denominator), is_display_style]
        case inline.Root(body):
            return ["root", encode_child(body)]
        case inline.Bracket(opening, body, closing):
            return ["bracket", opening, encode_child(body), closing, is_tall(body)]
        case inline.MathMatrix(rows):
            return ["matrix", [list(map(encode_child, row)) for row in rows]]
        case inline.Cases(cases):
            return ["cases", [list(map(encode_child, case)) for case in cases]]
    return None
