"""Names of families and their parameters, in words that leave no doubt."""

from rejection_lab.model.i18n import Translator
from sampler.families import Parameter


def family_label(t: Translator, name: str) -> str:
    return t(f"families.name.{name}")


def parameter_label(t: Translator, parameter: Parameter) -> str:
    return f"{t(f'families.role.{parameter.role}')} {parameter.symbol}"
