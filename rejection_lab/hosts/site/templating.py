"""The pages in `templates/`."""

import jinja2

from rejection_lab.model.i18n import LANGUAGES, Translator

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("rejection_lab.hosts.site"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)


def render(name: str, /, **given: object) -> str:
    """Each template also has `words`, a translator for each language."""
    return _templates.get_template(name).render(given, words=list(map(Translator, LANGUAGES)))
