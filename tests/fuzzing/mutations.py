"""Seeded mutations of text: by token, by line and by byte."""

import re

NUMBERS = [
    *("0", "1", "-1", "2", "3", "0.5", "-0.5", "-0", "00", ".", "1.", "1e", "1,5", "1_0", "50%"),
    *("1/3", "1/0", "0/0", "1/sqrt(2)", "sqrt(-1)", "0^0", "9^9^9", "2×10^-3", "0x10", "1..3"),
    *("1e15", "1e154", "1e299", "-1e299", "9.9e299", "1e300", "1e308", "1e309", "1e999999999"),
    *("1e-17", "1e-160", "1e-299", "1e-320", "1e-400", "1e-999999999", "0.99999999999999999999"),
    *("2147483648", "9223372036854775808", "9" * 299, "9" * 5000, "0." + "0" * 390 + "1"),
    # The case of `nAN` tells an echo of the input from a computed `nan`.
    *("nAN", "-nAN", "inf", "-inf", "Infinity", "∞"),
]
UNICODE_TEXTS = [
    *"−–½²⁻₁ᵀ×·÷√π≤∪∩∘¬′“”é٣３①Ⅷ〇ßİﬁ𝟙😀⎡⎦",
    *("\u00a0", "\u0301", "\u200b", "\u202e", "\u2028", "\u0085", "\ufeff", "\uffff"),
    *("\0", "\x1b[2J", "\x0c", "\x1c", "\r", "\t"),
]
PUNCTUATION = [*"()[]{}|,;:=+-*/^_#%&!?<>@$~.'\"\\ \n", "", "..", "->", ":=", "//", "(*", "/*"]
BRACKET_PAIRS = [
    *(("(", ")"), ("[", "]"), ("{", "}"), ("|", "|"), ("sqrt(", ")"), ("exp(", ")")),
    *(("-", ""), ("not ", ""), ("very ", ""), ("√", ""), ("", "^2"), ("", "'"), ("2^", "")),
]
REPETITION_COUNTS = [2, 2, 3, 3, 8, 30, 49, 200, 1500]
MAX_TEXT_LENGTH = 20_000
_TOKEN = re.compile(r"\d+\.?\d*(?:e[-+]?\d+)?|[^\W\d]\w*|\s+|.", re.DOTALL)


def split_tokens(text):
    """Split `text` into numbers, words, runs of white space and single characters."""
    return _TOKEN.findall(text)


def _select_span(tokens, rng):
    start = rng.randrange(len(tokens))
    return slice(start, start + rng.choice([1, 1, 1, 2, 3, 4, 8, len(tokens)]))


def _replace_matching_token(tokens, predicate, replacement, rng):
    indexes = [index for index, token in enumerate(tokens) if predicate(token[:1])]
    tokens[rng.choice(indexes or range(len(tokens)))] = replacement


def _replace_number(tokens, vocabulary, rng):
    _replace_matching_token(tokens, str.isdigit, rng.choice(NUMBERS), rng)


def _replace_word(tokens, vocabulary, rng):
    _replace_matching_token(tokens, str.isalpha, rng.choice(vocabulary), rng)


def _replace_token(tokens, vocabulary, rng):
    replacements = rng.choice([tokens, vocabulary, NUMBERS, UNICODE_TEXTS, PUNCTUATION])
    tokens[rng.randrange(len(tokens))] = rng.choice(replacements)


def _insert_token(tokens, vocabulary, rng):
    token = rng.choice(rng.choice([vocabulary, NUMBERS, UNICODE_TEXTS, PUNCTUATION]))
    tokens.insert(rng.randint(0, len(tokens)), rng.choice([token, f" {token} "]))


def _delete_span(tokens, vocabulary, rng):
    del tokens[_select_span(tokens, rng)]


def _repeat_span(tokens, vocabulary, rng):
    span = _select_span(tokens, rng)
    tokens[span] = ["".join(tokens[span]) * rng.choice(REPETITION_COUNTS)]


def _nest_span(tokens, vocabulary, rng):
    span = rng.choice([_select_span(tokens, rng), slice(None)])
    opening, closing = rng.choice(BRACKET_PAIRS)
    depth = rng.choice([1, 1, *REPETITION_COUNTS])
    tokens[span] = [opening * depth, *tokens[span], closing * depth]


def _mutate_lines(tokens, vocabulary, rng):
    lines = "".join(tokens).split("\n")
    line = lines.pop(rng.randrange(len(lines)))
    for _ in range(rng.choice([0, 1, 2])):
        lines.insert(rng.randint(0, len(lines)), line)
    tokens[:] = ["\n".join(lines)]


_TOKEN_MUTATIONS = [
    *[_replace_number] * 5,
    *[_replace_word] * 2,
    *(_replace_token, _insert_token, _delete_span, _repeat_span, _nest_span, _mutate_lines),
]


def mutate_text(text, vocabulary, rng):
    """Return `text` after 1 to 4 token-level mutations. `vocabulary` lists the format's words."""
    for _ in range(rng.choice([1, 1, 1, 2, 2, 4])):
        tokens = split_tokens(text) or [""]
        rng.choice(_TOKEN_MUTATIONS)(tokens, vocabulary, rng)
        text = "".join(tokens)[:MAX_TEXT_LENGTH]
    return text


def mutate_bytes(content, rng):
    """Return `content` with a bit flipped, a byte inserted or deleted, or its end truncated."""
    content = content or b" "
    index = rng.randrange(len(content))
    head, byte, tail = content[:index], content[index], content[index + 1 :]
    return rng.choice(
        [
            head + bytes([byte ^ 1 << rng.randrange(8)]) + tail,
            head + bytes([rng.randrange(256), byte]) + tail,
            head + tail,
            head,
        ]
    )
