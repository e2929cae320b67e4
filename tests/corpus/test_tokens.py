"""From text to tokens and sentences."""

import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordcat_lab as wl


def sentences(text, **options):
    """The sentences, with spaces between tokens and ` | ` between sentences."""
    corpus = wl.Corpus.from_texts([text], **options)
    ids = np.concatenate([[], *(shard.tokens() for shard in corpus.shards)])
    return " ".join(token or "|" for token in corpus.words(ids)).removesuffix(" |")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tea, milk. Rum!", "tea , milk . | rum !"),
        ("didn't didn’t well-known 'quoted'", "didn't didn't well-known ' quoted '"),
        ("3.5 and 1,000 but 3. 5", "3.5 and 1,000 but 3 . | 5"),
        ('He said "no." She left.', 'he said " no . " | she left .'),
        ("Really?! Yes... no -- well", "really ? ! | yes … | no — well"),
        ("a wrapped\nline\n \nnext", "a wrapped line | next"),
        ("a wrapped\r\nline\r\n\r\nnext", "a wrapped line | next"),
        ("a wrapped\rline\r\rnext", "a wrapped line | next"),
        ("_very_ ﬁne soft\u00adware\u00a0too", "very fine software too"),
        ("नमस्ते दुनिया। हिन्दी", "नमस्ते दुनिया । | हिन्दी"),
        ("كَتَبَ الولد؟ نعم", "كَتَبَ الولد ؟ | نعم"),
        ("Ёж и ЁЛКА", "ёж и ёлка"),
        ("İstanbul ΟΔΟΣ", "istanbul οδος"),
        ("null NaN None", "null nan none"),
        ("a\0b <b>$x$", "a b < b > $ x $"),
    ],
)
def test_rules(text, expected):
    assert sentences(text) == expected


def test_options():
    assert sentences("One line\nTwo", lowercase=False, line_sentences=True) == "One line | Two"
    assert sentences("L'eau. Bon", token_pattern=r"\w+'?") == "l' eau | bon"
    assert sentences("a-b c. D", tokenizer=str.split) == "a-b c. | d"


@pytest.mark.filterwarnings("ignore::wordcat_lab.CorpusWarning")
@given(st.text(st.characters(max_codepoint=0x2FFF, categories=["L", "N", "P", "Z"])))
def test_decomposed_text_has_the_same_words(text):
    composed, decomposed = (
        wl.Corpus.from_texts([unicodedata.normalize(form, text)]) for form in ("NFC", "NFD")
    )
    assert composed.frequencies.equals(decomposed.frequencies)


@pytest.mark.filterwarnings("ignore::wordcat_lab.CorpusWarning")
@given(st.text(st.characters(max_codepoint=0x1FFFF)))
def test_no_letter_is_lost(text):
    def letters(string):
        return [c for c in unicodedata.normalize("NFKD", string) if c.isalnum() and c != "ʼ"]

    assert letters(sentences(text, lowercase=False)) == letters(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"token_pattern": "("}, "not a regular expression"),
        ({"tokenizer": r"\w+"}, "use token_pattern="),
        ({"tokenizer": str.upper}, "must return a list of tokens"),
        ({"tokenizer": str.split, "token_pattern": "a"}, "not both"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        wl.Corpus.from_texts(["Some text."], **options)
