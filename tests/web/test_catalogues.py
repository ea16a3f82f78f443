import re

import pytest

from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.i18n import Translator, browser_language, catalogue
from sampler.families import FAMILIES

# A brace after a LaTeX command, a script mark or another group is not a placeholder.
LATEX_GROUP = re.compile(r"(\\[A-Za-z]+|[_^])(\{[^{}]*\})+")


def placeholders(text):
    return set(re.findall(r"\{(\w+)[^{}]*\}", LATEX_GROUP.sub("", text)))


def test_both_languages_have_the_same_keys():
    assert catalogue("en").keys() == catalogue("ja").keys()


def test_both_languages_have_the_same_placeholders():
    english, japanese = catalogue("en"), catalogue("ja")
    different = [
        key for key, text in english.items() if placeholders(text) != placeholders(japanese[key])
    ]
    assert not different


def test_every_family_role_and_example_is_named():
    wanted = {f"families.name.{name}" for name in FAMILIES}
    wanted |= {f"families.role.{p.role}" for family in FAMILIES.values() for p in family.parameters}
    wanted |= {f"gallery.{name}.{part}" for name in GALLERY for part in ("title", "line")}
    assert wanted <= catalogue("en").keys()


def test_a_value_is_never_read_as_a_template():
    assert Translator("en")("shell.error", key="{message}", message="x") == "{message}: x"


@pytest.mark.parametrize(
    ("locale", "lang"), [("ja-JP", "ja"), ("ja", "ja"), ("en-US", "en"), ("fr", "en"), (None, "en")]
)
def test_the_browsers_language_is_the_default(locale, lang):
    assert browser_language(locale) == lang
