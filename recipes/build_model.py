"""Rebuild the shipped model: python -m recipes.build_model CORPORA"""

import argparse
from pathlib import Path

from recipes import corpus, shipped
from spamward.engine import model

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that docs/model-card.md describes")
    parser.add_argument("--out", type=Path, default=model.SHIPPED)
    options = parser.parse_args()
    fitted = shipped.fit(corpus.load(options.corpora))
    model.write(fitted.model, fitted.anchors, options.out)
    print(f"{options.out}: {fitted.model.spam_count:,} spam and {fitted.model.ham_count:,} ham")
