"""Sort an IMAP account: spam goes to Junk, and the user's own moves teach the filter."""
