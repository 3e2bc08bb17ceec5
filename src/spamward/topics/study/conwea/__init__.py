"""ConWea: Mekala and Shang, "Contextualized Weak Supervision for Text Classification" (2020)."""

from spamward.topics.study.conwea.fitting import fit
from spamward.topics.study.conwea.model import load
from spamward.topics.study.conwea.settings import SETTINGS

__all__ = ["SETTINGS", "fit", "load"]
