"""Mailboxes in, the text a reader sees out, and headers spliced into bytes."""
