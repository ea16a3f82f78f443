"""Draws a page's parts as plain HTML.

The boxes carry the names that Streamlit gives to its own, so that one set of style sheets lays out
both hosts. `static/site/controls.js` turns the use of a control into an edit of the link.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from mimetypes import guess_type
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.ui import elements as el
from rejection_lab.ui.answer import CLOSE, Answer

_GAPS = {None: "0", "xsmall": "0.5rem", "small": "1rem", "medium": "2rem"}
_HEADINGS = {"title": "h1", "heading": "h2", "subheading": "h3"}
_TEXTS_KEPT = 1000


def drawn(answer: Answer) -> bytes:
    """JSON for `static/site/host.js`. The views' data goes beside the HTML, not through it."""
    t = Translator(answer.lang)
    page = {"title": answer.title, "state": answer.state, "html": _parts(answer.body, t)}
    views = (
        b"%b:[%b]" % (encode(view.name), b",".join(view.data)) for view in views_in(answer.body)
    )
    return b'{"page":%b,"views":{%b}}' % (encode(page), b",".join(views))


def views_in(element: el.Element) -> Iterator[el.View]:
    return (part for part in el.walk(element) if isinstance(part, el.View))


def _tag(name: str, content: str = "", /, **attributes: object) -> str:
    """`content` is HTML. An attribute that is None or False is left out, and `_` means `-`."""
    given = "".join(
        f' {key.strip("_").replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return f"<{name}{given}>" + ("" if name == "input" else f"{content}</{name}>")


def _formula(latex: str, *, display: bool) -> str:
    """The browser typesets it."""
    return _tag("div" if display else "span", data_tex=latex)


def _math_token(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    return _formula(tokens[index].content, display=tokens[index].block)


_markdown = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin)
_markdown.add_render_rule("math_inline", _math_token)
_markdown.add_render_rule("math_block", _math_token)
_prose = lru_cache(_TEXTS_KEPT)(_markdown.render)
_phrase = lru_cache(_TEXTS_KEPT)(_markdown.renderInline)


def _parts(box: el.Box, t: Translator) -> str:
    return "".join(_draw(part, t) for part in box.parts)


def _draw(element: el.Element, t: Translator) -> str:
    match element:
        case el.Dialog(title=title):
            shut = _tag("button", "✕", class_="rl-button rl-square", aria_label=t("share.close"))
            head = _tag("h2", escape(title)) + _tag("form", shut, method="dialog")
            body = _tag("div", head, class_="rl-dialog-head") + _block(element, t)
            body = _tag("div", body, class_="rl-dialog-body")
            return _tag("dialog", body, class_="rl-dialog", aria_label=title, data_name=CLOSE)
        case el.Popover(label=label):
            opener = _tag("summary", _phrase(label), class_="rl-push", role="button")
            return _wrapper(_tag("details", opener + _block(element, t)), element.name, "fit")
        case el.Fold(label=label, open=is_open):
            content = _tag("summary", _phrase(label)) + _block(element, t)
            fold = _tag("details", content, open=is_open, data_open=str(is_open))
            return _wrapper(_tag("div", fold, data_testid="stExpander"), element.name, None)
        case el.Box():
            return _wrapper(_block(element, t), element.name, element.width)
        case el.Columns(weights, gap, parts):
            shares = (f"--rl-share:{weight / sum(weights):.2%}" for weight in weights)
            columns = (
                _tag("div", _block(part, t), data_testid="stColumn", style=share)
                for part, share in zip(parts, shares, strict=True)
            )
            style = f"--rl-gap:{_GAPS[gap]}"
            return _tag("div", "".join(columns), class_="rl-columns", style=style)
        case el.Text(style, text):
            return _holder(_text(style, text), None, "text")
        case el.View(name, module):
            return _holder("", name, data_module=module)
        case el.Download(label, file_name, text):
            address = f"data:{guess_type(file_name)[0] or 'text/plain'};charset=utf-8,{quote(text)}"
            link = _tag("a", _phrase(label), class_="rl-push", href=address, download=file_name)
            return _holder(link, None, "fit")
        case _:
            # The style sheets know a control by Streamlit's key, which ends in the language.
            return _holder(*_control(element), class_=f"st-key-{element.name}--{t.lang}")


def _sized(width: int | str | None) -> dict[str, object]:
    """A width in pixels, or else `fit` for that of the content, `text`, or None for the rest."""
    if isinstance(width, int):
        return {"data_width": "fixed", "style": f"--rl-width:{width}px"}
    return {"data_width": width}


def _wrapper(content: str, name: str | None, width: int | str | None) -> str:
    return _tag("div", content, data_testid="stLayoutWrapper", data_name=name, **_sized(width))


def _holder(content: str, name: str | None, width: int | str | None = None, **more: str) -> str:
    given = {"class_": name and f"st-key-{name}", **_sized(width), **more}
    return _tag("div", content, data_testid="stElementContainer", data_name=name, **given)


def _block(box: el.Box, t: Translator) -> str:
    classes = {f"st-key-{box.name}": box.name, "rl-bordered": box.border}
    if is_row := isinstance(box, el.Row):
        classes |= {"rl-bottom": box.align == "bottom", "rl-wrap": box.wrap}
        classes |= {"rl-spread": box.spread}
    return _tag(
        "div",
        _parts(box, t),
        class_=" ".join(name for name, applies in classes.items() if applies),
        data_testid="stHorizontalBlock" if is_row else "stVerticalBlock",
        style=f"--rl-gap:{_GAPS[box.gap]}" + f";--rl-width:{box.width}px" * bool(box.width),
    )


def _text(style: el.TextStyle, text: str) -> str:
    if style == "html":
        return text
    if style in _HEADINGS:
        return _tag(_HEADINGS[style], _phrase(text))
    return _tag("div", _prose(text), data_testid="stMarkdown")


def _control(control: el.Control) -> tuple[str, str, int | str | None]:
    """Its HTML, its name and its width."""
    name, label = control.name, _phrase(control.label)
    match control:
        case el.Field():
            return _labelled(control, _field(control)), name, control.width
        case el.Choice():
            width = "fit" if control.style == "pills" else None
            return _labelled(control, _choice(control)), name, width
        case el.Switch(on=on, disabled=disabled):
            box = _tag("input", type="checkbox", checked=on, disabled=disabled)
            return _tag("label", box + _tag("span", label), class_="rl-switch"), name, "fit"
        case el.Slider(value=value, least=least, most=most, step=step):
            limits = {"min": least, "max": most, "step": step, "value": value}
            slider = _tag("input", type="range", class_="rl-range", id=f"rl-{name}", **limits)
            reading = _tag("output", f"{value:g}", for_=f"rl-{name}", aria_live="off")
            return _labelled(control, _tag("div", slider + reading, class_="rl-dial")), name, None
        case el.Button(primary=primary, disabled=disabled, wide=wide):
            classes = "rl-push" + " rl-primary" * primary
            button = _tag("button", _tag("span", label), class_=classes, disabled=disabled)
            return button, name, None if wide else "fit"


def _labelled(control: el.Field | el.Choice | el.Slider, content: str) -> str:
    words = _tag("p", _phrase(control.label))
    hidden = None if getattr(control, "show_label", True) else "rl-spoken"
    given = {"for_": f"rl-{control.name}", "class_": hidden}
    return _tag("label", words, data_testid="stWidgetLabel", **given) + content


def _field(field: el.Field) -> str:
    given = {"id": f"rl-{field.name}", "class_": "rl-box", "placeholder": field.placeholder}
    given |= {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}
    if field.kind == "line":
        return _tag("input", type="text", value=field.text, **given)
    # A browser drops the first line break of a text area.
    return _tag("textarea", "\n" + escape(field.text), rows=field.text.count("\n") + 1, **given)


def _choice(choice: el.Choice) -> str:
    if choice.style == "menu":
        options = [
            _tag("option", escape(label), value=label, selected=label == choice.chosen)
            for label in choice.options
        ]
        none = {"value": "", "hidden": True, "disabled": True, "selected": choice.chosen is None}
        content = _tag("option", escape(choice.placeholder or ""), **none) + "".join(options)
        return _tag("select", content, id=f"rl-{choice.name}", class_="rl-box")
    content = "".join(_option(choice, label) for label in choice.options)
    group = {"role": "radiogroup", "aria_label": choice.label, "data_testid": "stRadio"}
    return _tag("div", content, data_style=choice.style, **group)


def _option(choice: el.Choice, label: str) -> str:
    words, is_chosen = _tag("p", _phrase(label)), label == choice.chosen
    if choice.style in ("pills", "segments"):
        return _tag("button", words, role="radio", value=label, aria_checked=str(is_chosen).lower())
    radio = _tag("input", type="radio", name=choice.name, value=label, checked=is_chosen)
    return _tag("label", radio + words)
