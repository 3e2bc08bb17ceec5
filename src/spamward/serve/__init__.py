"""The filter behind the protocols that mail flows through. Nothing here judges a message."""
