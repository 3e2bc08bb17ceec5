"""The four methods of "Weakly Supervised Spam Label Classification" (UC San Diego)."""
