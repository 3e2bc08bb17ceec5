"""Who owns a host name, by the public suffix list."""

from functools import cache, lru_cache

from publicsuffixlist import PublicSuffixList


@cache
def _suffixes() -> PublicSuffixList:
    # Encoding the list's few non-ASCII suffixes as Punycode would treble its loading time.
    return PublicSuffixList(accept_encoded_idn=False)


@lru_cache(maxsize=8192)
def registered(host: str) -> str:
    """`mail.shop.co.uk` gives `shop.co.uk`. A customer of a hosting service counts as an owner."""
    if host.count(".") < 2 or host[-1].isdigit():
        return host
    return _suffixes().privatesuffix(host) or host


def of_address(address: str) -> str:
    """The registered domain of an address, a Message-ID or a Return-Path, or "" if it has none."""
    _, at, host = address.rpartition("@")
    return registered(host.partition(">")[0].strip().lower()[-253:]) if at else ""
