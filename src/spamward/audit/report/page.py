from spamward.audit.results import Report


def as_html(report: Report) -> str:
    raise NotImplementedError
