"""Topic models, fitted from a few seed words and unlabelled mail."""
