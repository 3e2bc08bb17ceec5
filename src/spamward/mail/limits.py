"""The bounds on work for one message. docs/reading-mail.md says what happens past each."""

MESSAGE_BYTES = 64 << 20
HEADER_BYTES = 1 << 20
FIELD_CHARS = 2_000
PARTS = 25_000
DASHED_LINES = 500_000  # lines that might be a MIME boundary
ENCODED_FORWARDS = 4  # levels of base64-wrapped attached messages
HTML_CHARS = 4_000_000
HTML_TAGS = 60_000
STYLE_RULES = 400
STYLE_TESTS = 1_000_000  # rules times tags
STYLE_CHARS = 40_000_000  # read from style attributes, which the parser may copy
TEXT_CHARS = 500_000
LINKS = 1_000
LINK_CHARS = 16_000
ARCHIVE_DEPTH = 4  # layers of compression and archives around a message
TABLE_BYTES = 512 << 20
