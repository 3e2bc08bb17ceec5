"""Topic models, fitted from a few seed words and unlabelled mail. See docs/topics.md."""

from spamward.topics.api import fit
from spamward.topics.evaluation import Evaluation, evaluate
from spamward.topics.model import Labelled, TopicModel, load

__all__ = ["Evaluation", "Labelled", "TopicModel", "evaluate", "fit", "load"]
