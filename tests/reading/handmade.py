"""Builders for the small model-written messages and mailboxes that these tests read."""

import base64
import io
import tarfile
import zipfile

from spamward.mail import message, sources

SEPARATOR = b"From ines@example.org Mon Feb  9 08:15:00 2026\n"


def as_bytes(text):
    return text.encode() if isinstance(text, str) else text


def mail(body="", *fields, subject="Allotment rota"):
    """A whole message. `fields` are further header lines."""
    return part(
        body, "From: Ines Varga <ines@example.org>", b"Subject: " + as_bytes(subject), *fields
    )


def part(body, *fields):
    return b"".join(as_bytes(field) + b"\n" for field in fields) + b"\n" + as_bytes(body)


def html_part(markup):
    return part(markup, "Content-Type: text/html; charset=utf-8")


def multipart(kind, *parts, boundary="edge"):
    mark = b"--" + boundary.encode()
    body = b"".join(mark + b"\n" + each + b"\n" for each in parts) + mark + b"--\n"
    return part(body, f'Content-Type: multipart/{kind}; boundary="{boundary}"')


def in_base64(content, media_type, *fields):
    encoded = base64.encodebytes(as_bytes(content))
    return part(
        encoded, f"Content-Type: {media_type}", "Content-Transfer-Encoding: base64", *fields
    )


def encoded_word(data, label):
    return f"=?{label}?B?{base64.b64encode(data).decode()}?="


def mbox(*messages):
    return b"".join(SEPARATOR + raw + b"\n" for raw in messages)


def note(subject, *fields):
    return mail("The gate code is unchanged.\n", *fields, subject=subject)


def emlx(raw):
    return b"%-10d\n%s<?xml version='1.0'?>\n<plist><dict/></plist>\n" % (len(raw), raw)


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(as_bytes(content))
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return packed.getvalue()


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(as_bytes(content))
    return root


def flat(text):
    return " ".join(text.split())


def seen(raw):
    return flat(message.parse(raw).text)


def subject_of(item):
    return f"error: {item.error}" if item.error else message.parse(item.raw).subject


def subjects(*paths):
    return [subject_of(item) for item in sources.read(paths)]


def labelled(path, label=None):
    return {subject_of(item): item.label for item in sources.read_labelled([path], label)}
